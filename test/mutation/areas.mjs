// What is mutated, and which tests get the chance to notice. A test that starts the built command cannot, since
// dist/ holds no mutants. Slow tests are left out too: each runs once for every mutant that survives.
export const REPORTS = "test/mutation/.reports";

export const AREAS = {
  conversation: {
    mutate: ["src/conversation/**/*.ts"],
    tests: ["test/conversation/!(properties).test.ts"],
  },
};
