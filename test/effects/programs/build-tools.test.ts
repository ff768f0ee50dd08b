// What compilers, bundlers, site generators and release tools do.
import { expectGroups } from "../../support/effect-groups.ts";
import { expectEffects } from "../../support/effects.ts";

const FILES = { "checked/tsconfig.json": { compilerOptions: { noEmit: true } } };

expectGroups(
  {
    reads: [
      "tsc --noEmit",
      "tsc -p checked",
      "vue-tsc --noemit",
      "next lint",
      "ng test",
      "esbuild app.ts --bundle",
      "webpack -v",
      "hugo version",
      "gcc -fsyntax-only a.c",
      "clang -E a.c",
      "cmake --version",
      "ninja -n",
      "meson test",
      "bazel test //...",
      "xcodebuild -list",
      "swift test",
      "zig build test",
      "flutter analyze",
      "dart pub publish --dry-run",
      "cabal test",
      "conan list",
      "buf lint",
      "changeset status",
      "semantic-release --dry-run",
      "vsce ls",
      "nx show projects",
      "nodemon --exec 'go vet'",
      "gh-pages --help",
    ],
    writes: [
      "tsc -b",
      "tsc --noEmit false",
      "vite build",
      "next build",
      "docusaurus build",
      "webpack",
      "protoc --go_out=. a.proto",
      "cmake --build build",
      "ninja -C build",
      "meson setup build",
      "bazel build //...",
      "xcodebuild -scheme App",
      "swift build",
      "zig fmt src",
      "dart format .",
      "buf format -w",
      "changeset version",
      "vsce package",
      "nx g lib auth",
    ],
    deletes: ["bazel clean --expunge", "flutter clean"],
    installs: [
      "astro add react",
      "expo install expo-camera",
      "flutter pub get",
      "swift package update",
      "vcpkg install zlib",
      "cabal install pandoc",
      "nx add @nx/react",
    ],
    installsOffline: ["cmake --install build", "ninja install"],
    publishes: [
      "changeset publish",
      "vsce publish",
      "mkdocs gh-deploy",
      "gh-pages -d dist",
      "hugo deploy",
      "dart pub publish",
      "buf push",
      "nx release publish",
    ],
  },
  FILES,
);

expectEffects([
  ["tsc --outDir lib", { effects: ["write lib/*"] }],
  ["g++ -O2 -o /tmp/a a.cpp", { effects: ["write /tmp/a"] }],
  ["esbuild app.ts --outfile=out.js", { effects: ["write out.js"] }],
  ["semantic-release", { has: ["publish"] }],
]);

expectGroups({
  reads: ["cmake -N -L out", "expo install --check", "release-it --changelog"],
  writes: ["lerna version patch --no-push", "ko build --local .", "cmake -E copy a b"],
  destroys: ["cmake -E remove_directory out"],
  installs: ["forge install acme/lib", "zig fetch --save https://example.com/a.tar.gz"],
  publishes: ["ko build .", "fastlane deliver"],
});
