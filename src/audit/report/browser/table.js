// Runs in the page: searches, filters, sorts and pages each table. Only one page of rows is ever in the document.
// It is JavaScript, checked by tsc, so that a page can hold it as it stands.
/** @import { Column, Row } from "../page.ts" */
/** @typedef {Omit<import("../page.ts").Table, "rows"> & { rows: Row[] }} Table */

const PAGE_SIZE = 50;
/** A table this short is read at a glance, and gets no controls. */
const SHORT_TABLE = 10;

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

/** @param {string | number} value */
const show = (value) => value.toLocaleString("en");

/** @param {string | number} cell */
const valuesIn = (cell = "") => `${cell}`.split("\n");

/** @type {(a?: string | number, b?: string | number) => number} */
const compare = (a = "", b = "") => Number(a > b) - Number(a < b);

class TableView {
  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    this.matching = table.rows;
    this.page = 0;
    /** @type {{ column: number, direction: number } | undefined} */
    this.order = undefined;
    /** @type {string[] | undefined} */
    this.searchText = undefined;

    const oninput = () => this.filter();
    this.search = element("input", { type: "search", placeholder: "Search", ariaLabel: "Search", oninput });
    this.menus = table.columns.map((column, index) => this.menu(column, index));
    this.headers = table.columns.map(({ name, look }, index) =>
      element("th", { className: look === "number" ? look : "" }, [
        element("button", { onclick: () => this.sortBy(index) }, [name]),
      ]),
    );
    this.body = element("tbody");
    this.status = element("output");
    this.previous = element("button", { onclick: () => this.turnTo(this.page - 1) }, ["Previous"]);
    this.next = element("button", { onclick: () => this.turnTo(this.page + 1) }, ["Next"]);
  }

  /** @param {Element} parent */
  mount(parent) {
    if (this.table.rows.length > SHORT_TABLE) {
      const menus = this.menus.filter((menu) => menu !== undefined);
      const pager = element("span", { className: "pager" }, [this.status, this.previous, this.next]);
      parent.append(element("div", { className: "controls" }, [this.search, ...menus, pager]));
    }
    const head = element("thead", {}, [element("tr", {}, this.headers)]);
    parent.append(element("div", { className: "scroll" }, [element("table", {}, [head, this.body])]));
    this.filter();
  }

  /** @type {(column: Column, index: number) => HTMLSelectElement | undefined} */
  menu({ name, filter, story }, index) {
    if (!filter && !story) return undefined;
    const values = new Set(this.table.rows.flatMap(({ cells }) => valuesIn(cells[index])));
    values.delete("");
    const options = [new Option(`${name}: all`, ""), ...[...values].sort().map((value) => new Option(value, value))];
    return element("select", { ariaLabel: name, onchange: () => this.filter() }, options);
  }

  /** @param {number} column */
  sortBy(column) {
    this.order = { column, direction: this.order?.column === column ? -this.order.direction : 1 };
    this.filter();
  }

  /** @param {Row} [opened] a row to turn to */
  filter(opened) {
    const { table, order, menus } = this;
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = menus.map((menu) => menu?.value);
    const hasChosen = (/** @type {Row} */ { cells }) =>
      chosen.every((value, at) => !value || valuesIn(cells[at]).includes(value));
    this.matching = table.rows.filter((row, at) => hasChosen(row) && words.every((word) => this.has(at, word)));
    if (order) this.matching.sort((a, b) => order.direction * compare(a.cells[order.column], b.cells[order.column]));

    for (const [index, header] of this.headers.entries()) {
      header.ariaSort = order?.column !== index ? null : order.direction > 0 ? "ascending" : "descending";
    }
    const isStory = table.kind === "timeline" || table.columns.some(({ story }, index) => story && chosen[index]);
    this.body.classList.toggle("rail", isStory && !order);
    this.turnTo(opened ? Math.floor(this.matching.indexOf(opened) / PAGE_SIZE) : 0, opened);
  }

  /** @type {(position: number, word: string) => boolean | undefined} */
  has(position, word) {
    this.searchText ??= this.table.rows.map(({ cells, details = [] }) =>
      [...cells, ...details.map(([, value]) => value)].join("\n").toLowerCase(),
    );
    return this.searchText[position]?.includes(word);
  }

  /** @type {(page: number, opened?: Row) => void} */
  turnTo(page, opened) {
    const total = this.matching.length;
    const start = page * PAGE_SIZE;
    const end = Math.min(total, start + PAGE_SIZE);
    this.page = page;
    this.status.value = total === 0 ? "No rows match" : `${show(start + 1)}–${show(end)} of ${show(total)}`;
    this.previous.disabled = start === 0;
    this.next.disabled = end === total;
    this.body.replaceChildren(...this.matching.slice(start, end).map((row) => this.line(row)));
    const line = opened && this.body.rows[this.matching.indexOf(opened) - start];
    line?.click();
    line?.focus();
  }

  /** @param {Row} row */
  line(row) {
    const { columns } = this.table;
    const cells = columns.map(({ look = "" }, index) => {
      const text = show(row.cells[index] ?? "");
      return look === "badge" && text
        ? element("td", {}, [element("span", { className: look }, [text])])
        : element("td", { className: look }, [text]);
    });
    const line = element("tr", { className: row.tone ?? "neutral" }, cells);
    if (!row.details?.length && !columns.some(({ story }) => story)) return line;

    const toggle = () => {
      const isOpen = line.ariaExpanded === "true";
      line.ariaExpanded = String(!isOpen);
      if (isOpen) line.nextElementSibling?.remove();
      else line.after(this.details(row));
    };
    const onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Enter" && toggle();
    return Object.assign(line, { tabIndex: 0, ariaExpanded: "false", onclick: toggle, onkeydown });
  }

  /** @param {Row} row */
  details(row) {
    const { columns } = this.table;
    const facts = (row.details ?? []).flatMap(([label, value]) => [
      element("dt", {}, [label]),
      element("dd", {}, [value]),
    ]);
    const stories = columns.flatMap(({ name, story }, index) =>
      story ? element("button", { onclick: () => this.showStory(row, index) }, [`${name} timeline`]) : [],
    );
    const cell = element("td", { colSpan: columns.length }, [element("dl", {}, facts), ...stories]);
    return element("tr", { className: "opened" }, [cell]);
  }

  /** @type {(row: Row, column: number) => void} */
  showStory(row, column) {
    this.search.value = "";
    this.order = undefined;
    for (const [index, menu] of this.menus.entries()) {
      if (menu) menu.value = index === column ? `${row.cells[column]}` : "";
    }
    this.filter(row);
  }
}

for (const parent of document.querySelectorAll("[data-table]")) {
  new TableView(JSON.parse(parent.querySelector("script")?.text ?? "")).mount(parent);
}
