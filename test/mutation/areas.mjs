// What is mutated, and which tests get the chance to notice. A test that starts the built command cannot, since
// dist/ holds no mutants. Slow tests are left out too: each runs once for every mutant that survives.
export const REPORTS = "test/mutation/.reports";

export const AREAS = {
  conversation: {
    mutate: ["src/conversation/**/*.ts"],
    tests: ["test/conversation/!(properties).test.ts"],
  },
  paths: {
    mutate: [
      "src/system/{workspace,worktrees,paths,secrets,text-file}.ts",
      "src/store/opened-packages.ts",
      "src/tools/path-arguments.ts",
      "src/tools/diff/{hide-secrets,secret-copies,file-starts}.ts",
      "src/reduce/diff/likeness.ts",
    ],
    tests: ["test/paths/*.test.ts", "test/diff/{secrets,likeness,file-starts}.test.ts"],
  },
  command: {
    mutate: ["src/command/**/*.ts"],
    tests: ["test/command/{parse,roles,streams}.test.ts"],
  },
  verdict: {
    mutate: [
      "src/deliver/status.ts",
      "src/reduce/tests/{doubts,summarise,package-scripts}.ts",
      "src/reduce/compound/read-section.ts",
      "src/reduce/history.ts",
    ],
    tests: ["test/command/{doubts,package-scripts,status}.test.ts"],
  },
  deliver: {
    mutate: ["src/deliver/**/*.ts", "!src/deliver/status.ts"],
    tests: ["test/deliver/*.test.ts"],
  },
};
