// Runs in the page: searches, filters, sorts and pages each table. Only one page of rows is ever in the document.
// It is JavaScript, checked by tsc, so that a page can hold it as it stands.
/** @import { Column, Row } from "../page.ts" */
/** @typedef {Omit<import("../page.ts").Table, "rows"> & { rows: Row[] }} Table */
/**
 * What a table shows. The browser's history keeps it, so Back returns to the view before.
 * @typedef {object} View
 * @property {string} search
 * @property {Record<number, string>} chosen by column, the value chosen in its menu
 * @property {[from: string, before: string]} [span] of the first column, which holds times
 * @property {boolean} [showsRoutine]
 * @property {{ column: number, direction: number }} [order]
 * @property {number} [story] the row whose story is shown, in place of the rows that match
 * @property {number} [opened] a row to turn to and open
 * @property {number} page
 */

const PAGE_SIZE = 50;
/** A table this short is read at a glance, and gets no controls until it is filtered. */
const SHORT_TABLE = 10;
/** @type {View} */
const WHOLE = { search: "", chosen: {}, page: 0 };

/**
 * Strings among the children become text nodes, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children
 */
function element(tag, properties = {}, children = []) {
  const node = document.createElement(tag);
  Object.assign(node, properties);
  for (const child of children) node.append(child);
  return node;
}

/** @type {(label: string, onclick: () => void) => HTMLButtonElement} */
const button = (label, onclick) => element("button", { onclick }, [label]);

/** @param {string | number} value */
const show = (value) => value.toLocaleString("en");

/** @param {string | number} cell */
const valuesIn = (cell = "") => `${cell}`.split("\n");

/** @param {string} text */
const folded = (text) => text.toLowerCase().replace(/\s+/g, " ");

/** @type {(a?: string | number, b?: string | number) => number} */
const compare = (a = "", b = "") => Number(a > b) - Number(a < b);

class TableView {
  /** @type {string[] | undefined} */
  #searchTexts;

  /** @param {Element} parent */
  constructor(parent) {
    /** @type {Table} */
    const table = JSON.parse(parent.querySelector("script")?.text ?? "");
    this.parent = parent;
    this.table = table;
    this.view = WHOLE;
    this.storyColumn = table.columns.findIndex(({ story }) => story);
    this.hasRoutine = table.rows.some((row) => row.isRoutine) && table.rows.some((row) => !row.isRoutine);

    const oninput = () => this.change({ search: this.search.value });
    this.search = element("input", { type: "search", placeholder: "Search", ariaLabel: "Search", oninput });
    this.menus = table.columns.map((column, index) => this.menu(column, index));
    const onchange = () => this.change({ showsRoutine: this.routine.checked });
    this.routine = element("input", { type: "checkbox", onchange });
    const routine = element("label", { hidden: !this.hasRoutine }, [this.routine, " Routine rows"]);
    this.clear = button("Clear", () => this.visit(WHOLE));
    const menus = this.menus.filter((menu) => menu !== undefined);
    this.filters = element("span", { className: "filters" }, [this.search, ...menus, routine, this.clear]);
    this.back = button("← Back", () => history.back());
    this.subject = element("strong");
    this.status = element("output");
    this.previous = button("Previous", () => this.turnTo(this.view.page - 1));
    this.next = button("Next", () => this.turnTo(this.view.page + 1));
    const pager = element("span", { className: "pager" }, [this.status, this.previous, this.next]);
    this.controls = element("div", { className: "controls" }, [this.back, this.subject, this.filters, pager]);

    this.headers = table.columns.map(({ name, look }, index) =>
      element("th", { className: look === "number" ? look : "" }, [button(name, () => this.sortBy(index))]),
    );
    this.body = element("tbody");
    const head = element("thead", {}, [element("tr", {}, this.headers)]);
    parent.append(this.controls, element("div", { className: "scroll" }, [element("table", {}, [head, this.body])]));
  }

  /** @type {(column: Column, index: number) => HTMLSelectElement | undefined} */
  menu({ name, filter, story }, index) {
    if (!filter && !story) return undefined;
    const values = new Set(this.table.rows.flatMap(({ cells }) => valuesIn(cells[index])));
    values.delete("");
    const options = [new Option(`${name}: all`, ""), ...[...values].sort().map((value) => new Option(value, value))];
    const onchange = () => this.change({ chosen: { ...this.view.chosen, [index]: menu.value } });
    const menu = element("select", { ariaLabel: name, onchange }, options);
    return menu;
  }

  /** Changes the view where it is in the history. @param {Partial<View>} changes */
  change(changes) {
    this.draw({ ...this.view, page: 0, opened: undefined, ...changes });
    history.replaceState(views(), "");
  }

  /** Goes to a view from which Back returns. @param {View} view */
  visit(view) {
    this.draw(view);
    history.pushState(views(), "");
    if (view.opened === undefined) this.parent.scrollIntoView();
  }

  /** @param {number} page */
  turnTo(page) {
    this.change({ page });
    if (this.parent.getBoundingClientRect().top < 0) this.parent.scrollIntoView();
  }

  /** @param {number} column */
  sortBy(column) {
    const { order } = this.view;
    this.change({ order: { column, direction: order?.column === column ? -order.direction : 1 } });
  }

  /** Shows the rows behind a bar of a chart. @param {DOMStringMap} bar */
  follow({ value = "", from, before }) {
    const column = this.menus.findIndex((menu) => [...(menu?.options ?? [])].some((option) => option.value === value));
    if (from && before) this.visit({ ...WHOLE, span: [from, before] });
    else this.visit(column === -1 ? { ...WHOLE, search: value } : { ...WHOLE, chosen: { [column]: value } });
    this.search.focus({ preventScroll: true });
  }

  /** @param {View} view */
  rowsIn({ search, chosen, span, showsRoutine, story, order }) {
    const { rows } = this.table;
    const choices = Object.entries(chosen).filter(([, value]) => value);
    const phrase = folded(search.trim().replace(/^"(.*)"$/, "$1"));
    const hidesRoutine = this.hasRoutine && !showsRoutine && !phrase && choices.length === 0;
    const told = rows[story ?? -1]?.cells[this.storyColumn];
    const isShown = (/** @type {Row} */ { cells, isRoutine }) =>
      !(isRoutine && hidesRoutine) &&
      choices.every(([column, value]) => valuesIn(cells[Number(column)]).includes(value)) &&
      (!span || (`${cells[0]}` >= span[0] && `${cells[0]}` < span[1]));
    const found =
      told === undefined
        ? this.holding(phrase).filter(isShown)
        : rows.filter(({ cells }) => cells[this.storyColumn] === told);
    if (order) found.sort((a, b) => order.direction * compare(a.cells[order.column], b.cells[order.column]));
    return found;
  }

  /** The rows that hold the phrase, or if none does, all of its words. @param {string} phrase */
  holding(phrase) {
    const { rows } = this.table;
    if (phrase === "") return rows;
    this.#searchTexts ??= rows.map(({ cells, details = [] }) =>
      [...cells, ...details.map(([, value]) => value)].map((part) => folded(`${part}`)).join("\n"),
    );
    const withAll = (/** @type {string[]} */ parts) =>
      rows.filter((_, at) => parts.every((part) => this.#searchTexts?.[at]?.includes(part)));
    const exact = withAll([phrase]);
    return exact.length > 0 ? exact : withAll(phrase.split(" "));
  }

  /** @param {View} view */
  draw(view) {
    const { table } = this;
    const { search, chosen, span, order, story, showsRoutine = false } = view;
    const rows = this.rowsIn(view);
    const opened = rows.indexOf(/** @type {Row} */ (table.rows[view.opened ?? -1]));
    this.view = opened === -1 ? view : { ...view, page: Math.floor(opened / PAGE_SIZE) };

    const isFiltered = Boolean(search || span || Object.values(chosen).some(Boolean));
    if (this.search.value !== search) this.search.value = search;
    for (const [index, menu] of this.menus.entries()) if (menu) menu.value = chosen[index] ?? "";
    this.routine.checked = showsRoutine;
    this.clear.hidden = !isFiltered;
    this.back.hidden = story === undefined;
    this.subject.textContent = `${table.rows[story ?? -1]?.cells[this.storyColumn] ?? ""}`;
    this.filters.hidden = story !== undefined;
    const isGlanceable = table.rows.length <= SHORT_TABLE && !this.hasRoutine;
    this.controls.hidden = isGlanceable && !isFiltered && story === undefined && document.activeElement !== this.search;
    for (const [index, header] of this.headers.entries()) {
      header.hidden = this.hides(index);
      header.ariaSort = order?.column !== index ? null : order.direction > 0 ? "ascending" : "descending";
    }

    const start = this.view.page * PAGE_SIZE;
    const end = Math.min(rows.length, start + PAGE_SIZE);
    this.status.value = rows.length === 0 ? "No rows match" : `${show(start + 1)}–${show(end)} of ${show(rows.length)}`;
    this.previous.disabled = start === 0;
    this.next.disabled = end === rows.length;
    const isStory = table.kind === "timeline" || story !== undefined || Boolean(chosen[this.storyColumn]);
    this.body.classList.toggle("rail", isStory && !order);
    this.body.replaceChildren(...rows.slice(start, end).map((row) => this.line(row)));
    const line = this.body.rows[opened - start];
    line?.click();
    line?.focus();
  }

  /** A story names its subject once, above the rows. @param {number} column */
  hides(column) {
    return (
      Boolean(this.table.columns[column]?.isHidden) || (column === this.storyColumn && this.view.story !== undefined)
    );
  }

  /** @param {Row} row */
  line(row) {
    const cells = this.table.columns.map(({ look = "" }, index) => {
      const text = show(row.cells[index] ?? "");
      const hidden = this.hides(index);
      return look === "badge" && text
        ? element("td", { hidden }, [element("span", { className: look }, [text])])
        : element("td", { className: look, hidden }, [text]);
    });
    const line = element("tr", { className: `${row.tone ?? "neutral"}${row.isHeading ? " heading" : ""}` }, cells);
    if (!row.details?.length && this.storyColumn === -1) return line;

    const onclick = () => {
      const isOpen = line.ariaExpanded === "true";
      line.ariaExpanded = String(!isOpen);
      if (isOpen) line.nextElementSibling?.remove();
      else line.after(this.details(row));
    };
    line.addEventListener("keydown", ({ key }) => key === "Enter" && onclick());
    return Object.assign(line, { tabIndex: 0, ariaExpanded: "false", onclick });
  }

  /** @param {Row} row */
  details(row) {
    const { columns, rows } = this.table;
    const facts = (row.details ?? []).flatMap(([label, value]) => [
      element("dt", {}, [label]),
      element("dd", {}, [value]),
    ]);
    const cell = element("td", { colSpan: columns.length }, [element("dl", {}, facts)]);
    const showStory = () => {
      const opened = rows.indexOf(row);
      this.change({ opened });
      this.visit({ ...WHOLE, story: opened, opened });
    };
    const subject = this.view.story === undefined && columns[this.storyColumn]?.name;
    if (subject) cell.append(button(`${subject} timeline`, showStory));
    return element("tr", { className: "opened" }, [cell]);
  }
}

const tables = [...document.querySelectorAll("[data-table]")].map((parent) => new TableView(parent));
const views = () => tables.map(({ view }) => view);

function restore() {
  for (const [index, table] of tables.entries()) table.draw(history.state?.[index] ?? WHOLE);
}

restore();
addEventListener("popstate", restore);
for (const bar of document.querySelectorAll("[data-value], [data-from]")) {
  bar.addEventListener("click", () => tables.at(-1)?.follow(/** @type {HTMLElement} */ (bar).dataset));
}
