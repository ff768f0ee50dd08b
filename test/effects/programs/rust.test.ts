// What Cargo, rustup and Rust's compiler do.
import { expectGroups } from "../../support/effect-groups.ts";
import { expectEffects } from "../../support/effects.ts";

expectGroups({
  reads: [
    "cargo test -p core -- --nocapture",
    "cargo +nightly fmt --all -- --check",
    "cargo clippy --all-targets -- -D warnings",
    "cargo nextest run",
    "cargo check",
    "cargo install --list",
    "cargo publish --dry-run",
    "cargo release patch",
    "cargo add --dry-run serde",
    "cargo watch -x test",
    "cargo -V",
    "rustup show",
    "rustup default",
    "rustup run stable cargo test",
    "rustc --version --verbose",
    "rustfmt --check src/lib.rs",
    "wasm-pack test --node",
    "maturin --help",
  ],
  writes: [
    "cargo build --release",
    "cargo fmt",
    "cargo clippy --fix",
    "cargo remove serde",
    "rustc main.rs",
    "rustfmt src/lib.rs",
    "wasm-pack build",
  ],
  deletes: ["cargo clean", "cargo uninstall ripgrep", "rustup toolchain remove nightly"],
  installs: [
    "cargo add serde -F derive",
    "cargo +stable install ripgrep",
    "cargo update",
    "rustup component add clippy",
  ],
  installsOffline: ["cargo install --path .", "maturin develop"],
  contacts: ["cargo search serde", "cargo owner --list"],
  publishes: ["cargo ws publish", "cargo publish", "cargo --config net.retry=2 publish -p core", "maturin publish"],
  deletesRemote: ["cargo yank app@1.0.0"],
  destroys: ["cargo sqlx database drop -y"],
  unknown: ["cargo run -- install", "cargo xtask dist"],
});

expectEffects([["cargo publish -p core", { effects: ["publish crates.io core"] }]]);
