/** Many bytes in few lines, which are quick to reduce. */
export const wideRows = (first, count) =>
  Array.from({ length: count }, (_, index) => `${first + index} ${"x".repeat(300)}\n`).join("");
