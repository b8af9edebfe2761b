/** One line of `doctor`'s report. */
export interface Finding {
  level: "ok" | "warn" | "FAIL";
  text: string;
}

export const finding = {
  ok: (text: string): Finding => ({ level: "ok", text }),
  warn: (text: string): Finding => ({ level: "warn", text }),
  fail: (text: string): Finding => ({ level: "FAIL", text }),
};
