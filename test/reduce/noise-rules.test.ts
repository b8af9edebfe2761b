// Each noise rule, with lines that it must drop and look-alikes that no rule may.
import { expect, test } from "vitest";
import { NOISE_RULES, noiseRuleFor } from "../../src/reduce/noise/rules.ts";

const CASES = {
  progress: [
    [
      "epoch 2:  45%|████▌     | 45/100 [00:01<00:01, 44.1it/s]",
      "   ━━━━━━━━━━━━━━━━━━━━ 1.2/1.2 MB 9.1 MB/s eta 0:00:00",
      "[=====>    ] 50%",
      "⠋ building",
    ],
    [
      "coverage: 100%",
      " 45%|████▌     | 45/100 [00:01<00:01, 44.1it/s]disk is full",
      "⠋ error: no route",
      "# ===== 5% rule",
      "root   [##################  ] 90%",
      "eu-west ████████████░░░░ 12/16 GB",
      "#################### 20%",
      "⣀⣠⣤⣶⣿ load",
      "100%|██████████| 9/9 [00:01<00:00, 8.1it/s, loss=0.21]",
    ],
  ],
  django: [
    ["Creating test database for alias 'default'...", "System check identified no issues (0 silenced)."],
    ["System check identified 2 issues (0 silenced).", "Got an error creating the test database: denied"],
  ],
  npm: [
    ["npm notice New major version of npm available!", "npm error"],
    ["npm error code E404", "added 3 packages in 1s", "2 high severity vulnerabilities", "npm notice 1.2kB README.md"],
  ],
  deprecations: [["npm warn deprecated glob@7.2.3: no longer supported"], ["npm warn EBADENGINE Unsupported engine {"]],
  pnpm: [
    ["Progress: resolved 12, reused 3, downloaded 9, added 0"],
    [" ERR_PNPM_FETCH_404  GET failed", "+ express 4.18.2"],
  ],
  yarn: [
    ["[2/4] Fetching packages..."],
    ["[2/4] migrating table users", "➤ YN0035: left-pad@npm:9: Package not found"],
  ],
  pip: [
    ["Collecting flask>=3 (from -r requirements.txt (line 1))", "  Downloading flask-3.1.0-py3-none-any.whl (102 kB)"],
    [
      "Collecting data for March",
      "Successfully installed flask-3.1.0",
      "  Building wheel for lxml (setup.py): finished with status 'error'",
    ],
  ],
  uv: [["Downloading numpy (16.1MiB)"], ["Installed 8 packages in 28ms", "  × No solution found"]],
  cargo: [["   Compiling quick-error v2.0.1"], ["    Finished `dev` profile", "   Compiling the report took 3 s"]],
  go: [
    ["go: downloading github.com/google/uuid v1.6.0"],
    ["go: example.com/x@v1.0.0: 404 Not Found", "go: added github.com/google/uuid v1.6.0"],
  ],
  apt: [
    ["Setting up zsh (5.9-4) ...", "Get:1 http://deb.example.com bookworm InRelease"],
    ["Setting up the database", "Err:1 http://deb.example.com bookworm"],
  ],
  conda: [["Linking zstd-1.5.7-hb78ec9c_7"], ["Linking CXX executable shop", "Solving environment: failed"]],
  maven: [
    ["[INFO] Downloading from central: https://repo.example.com/a.pom", "[INFO] "],
    ["[INFO] BUILD FAILURE", "[ERROR] Failed to execute goal"],
  ],
  git: [
    ["Receiving objects: 100% (12/12), done."],
    ["remote: Permission denied", " * [new branch]      main -> origin/main"],
  ],
  curl: [
    ["100 12.0M  100 12.0M    0     0  1769k      0  0:00:06  0:00:06 --:--:-- 1769k"],
    ["curl: (7) Failed to connect", "1 2 3 4 5 6 7 8 9"],
  ],
  wget: [["    50K .......... .......... .......... .......... ..........  2% 4.1M 1s"], ["Saving to: ‘blob’"]],
  docker: [["a1b2c3d4e5f6: Pull complete"], ["Status: Downloaded newer image for node:20"]],
  make: [
    [
      "make[1]: Entering directory '/home/dev/shop'",
      "gmake[2]: Target 'CMakeFiles/cart.dir/build' not remade because of errors.",
      "gmake[1]: *** [CMakeFiles/Makefile2:143: CMakeFiles/cart.dir/all] Error 2",
    ],
    ["make[1]: *** [all] Error 2", "gmake[2]: *** [CMakeFiles/cart.dir/build.make:76: cart] Error 1"],
  ],
  "built targets": [
    ["[ 40%] Built target cart", "[4/62] Linking C static library libcart.a"],
    ["[62/62] Linking C executable shop", "Built target audience list"],
  ],
  "encoding warnings": [
    ["[WARNING] File encoding has not been set, using platform encoding UTF-8, i.e. build is platform dependent!"],
    ["[WARNING] JAR will be empty - no content was marked for inclusion!"],
  ],
  gradle: [["> Task :app:processResources NO-SOURCE"], ["> Task :app:compileJava FAILED", "> Task :app:jar"]],
  "build steps": [
    [
      "[ 12%] Building CXX object CMakeFiles/shop.dir/cart.cpp.o",
      "[3/42] Compiling C object a.p/a.c.o",
      "  CC      a.o",
      "Compiling src/cart.c",
    ],
    [
      "[100%] Linking C executable shop",
      "[3/9] Building the index",
      "  LD      vmlinux",
      "Compiling src/cart.c failed",
    ],
  ],
  "compile commands": [
    [
      "cc -O2   -c -o cart.o cart.c",
      "/usr/bin/x86_64-linux-gnu-g++-12 -Iinclude -o a.o -c src/a.cpp",
      "     Running `/usr/bin/rustc --crate-name shop src/main.rs`",
    ],
    [
      "cc -o shop main.o",
      "gcc: error: unrecognized option in -c a.c",
      "\tgcc -c a.c",
      "     Running `target/debug/shop`",
    ],
  ],
  cmake: [
    ["-- Looking for unistd.h - found", "-- Configuring done (0.4s)"],
    ["-- Looking for zstd.h - not found", "-- Performing Test HAS_LTO - Failed", "-- Could NOT find ZLIB"],
  ],
  meson: [["Host machine cpu: x86_64"], ["Run-time dependency zlib found: NO"]],
  setuptools: [
    ["copying shop/cart.py -> build/lib/shop", "adding 'shop/cart.py'"],
    ["copying a.csv -> backup/", "running migrations", "adding 'shop/logo.png'"],
  ],
  tsc: [
    ["3:15:03 AM - Project 'a/tsconfig.json' is up to date because newest input is older than output"],
    ["3:15:03 AM - Building project 'a/tsconfig.json'...", "3:15:03 AM - Found 2 errors. Watching for file changes."],
  ],
  "Node's frames": [
    ["    at Module._load (node:internal/modules/cjs/loader:1038:27)"],
    ["    at load (/app/internal/a.js:1:2)", "    at Object.openSync (node:fs:573:18)"],
  ],
  vite: [["rendering chunks..."], ["✓ built in 1.04s"]],
  webpack: [
    ["  ./src/cart.js 752 bytes [built] [code generated]", "runtime modules 6.4 KiB 8 modules"],
    ["  ./src/cart.js 752 bytes [built] [code generated] [1 error]"],
  ],
  "bundled files": [
    ["dist/assets/cart-RWss6yLt.js   0.54 kB │ gzip: 0.20 kB", "asset 650.js 4.4 KiB [emitted] [minimized]"],
    ["asset main.js 900 KiB [emitted] [minimized] [big] (name: main)", "report.pdf   12.50 kB"],
  ],
};

test.for(NOISE_RULES)("$name", ({ name }) => {
  const [dropped, kept] = CASES[name];
  for (const text of dropped) expect(noiseRuleFor(text)?.name, text).toBe(name);
  for (const text of kept) expect(noiseRuleFor(text)?.name, text).toBeUndefined();
});
