// Property tests are seeded and quick. THRESH_FUZZ_SECONDS=60 turns each into a fuzzer with a fresh seed.
export function propertyRuns(seed, numRuns) {
  const seconds = Number(process.env.THRESH_FUZZ_SECONDS);
  return seconds ? { numRuns: 1e9, interruptAfterTimeLimit: seconds * 1000 } : { seed, numRuns };
}
