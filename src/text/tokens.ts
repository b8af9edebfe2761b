/**
 * A cheap, linear estimate of o200k_base tokens. Budgets use it, so that no reply waits for a tokenizer.
 * It cuts text where that tokenizer does (words, digits, punctuation, space) and prices each piece by its shape.
 */

/** Tokens for each occurrence. Fitted by least squares on relative error over logs, code, data and prose. */
const COST = {
  word: 0.796,
  wordAfterMark: 0.369,
  wordWithoutSpace: 0.133,
  letterPastFive: 0.044,
  letterPastTwelve: 0.847,
  capitalPastTwo: 0.133,
  consonantPastTwo: 0.295,
  wordInPath: 0.066,
  wordInCamelCase: 0.063,
  letterBesideDigit: 0.39,
  marks: 1.188,
  markChangePastThree: 2.842,
  repeatedMark: 0.034,
  control: 0.934,
  alphabetic: 0.262,
  ideograph: 0.646,
  symbol: 2.381,
  repeatedBoxPiece: 0.343,
  commonSymbol: 1.365,
  surrogate: 0.888,
};

const SPACES_PER_TOKEN = 80;

const SPACE = 32;
const HYPHEN = 45;
const SLASH = 47;
const isLower = (code: number) => code >= 97 && code <= 122;
const isUpper = (code: number) => code >= 65 && code <= 90;
const isLetter = (code: number) => isLower(code) || isUpper(code);
const isDigit = (code: number) => code >= 48 && code <= 57;
const isNewline = (code: number) => code === 10 || code === 13;
const isBlank = (code: number) => code === SPACE || code === 9;
const isMark = (code: number) => code > SPACE && code < 127 && !isLetter(code) && !isDigit(code);

/** A set of letters as bits, indexed by `code & 31`, which is the same for both cases. */
const lettersOf = (letters: string) => [...letters].reduce((bits, each) => bits | (1 << (each.charCodeAt(0) & 31)), 0);
const VOWELS = lettersOf("aeiouy");

const [LOWER, UPPER, DIGIT, NEWLINE, BLANK, MARK] = [1, 2, 3, 4, 5, 6];

/** The class of each ASCII character. It is a table because hooks exit before V8 would optimise the tests above. */
const CLASSES = Uint8Array.from(
  { length: 128 },
  (_, code) => [isLower, isUpper, isDigit, isNewline, isBlank, isMark].findIndex((test) => test(code)) + 1,
);

function skip(text: string, from: number, kind: number): number {
  let at = from;
  while (at < text.length && CLASSES[text.charCodeAt(at)] === kind) at++;
  return at;
}

/** Common words are one token. Length, capitals and unpronounceable letters (hashes, base64) add more. */
function priceWord(text: string, start: number, capitalsEnd: number, end: number): number {
  const length = end - start;
  const before = text.charCodeAt(start - 1);
  let cost = COST.word + (before === SPACE ? 0 : COST.wordWithoutSpace);
  if (before === HYPHEN || before === SLASH) cost += COST.wordInPath;
  if (isLetter(before)) cost += COST.wordInCamelCase;
  cost += Math.max(0, length - 5) * COST.letterPastFive + Math.max(0, length - 12) * COST.letterPastTwelve;
  cost += Math.max(0, capitalsEnd - start - 2) * COST.capitalPastTwo;
  if (isDigit(before) || isDigit(text.charCodeAt(end))) cost += (length - 1) * COST.letterBesideDigit;
  for (let at = start, consonants = 0; at < end; at++) {
    const letter = 1 << (text.charCodeAt(at) & 31);
    consonants = letter & VOWELS ? 0 : consonants + 1;
    if (consonants > 2) cost += COST.consonantPastTwo;
  }
  return cost;
}

/** A single mark between two words, as in `a.b`, mostly joins the second. */
function priceMarks(text: string, start: number, end: number): number {
  const leadsWord = end === start + 1 && isLetter(text.charCodeAt(end)) && text.charCodeAt(start - 1) !== SPACE;
  if (leadsWord) return COST.wordAfterMark;
  let changes = 0;
  for (let at = start + 1; at < end; at++) if (text.charCodeAt(at) !== text.charCodeAt(at - 1)) changes++;
  const mixed = Math.max(0, changes - 3) * COST.markChangePastThree;
  return COST.marks + mixed + (end - start - 1 - changes) * COST.repeatedMark;
}

/** The last space of a run joins the word or marks after it, but not a number. */
function priceSpace(text: string, start: number, end: number): number {
  if (isNewline(text.charCodeAt(end - 1))) return Math.ceil((end - start) / SPACES_PER_TOKEN);
  return Math.ceil((end - start - 1) / SPACES_PER_TOKEN) + (isDigit(text.charCodeAt(end)) ? 1 : 0);
}

function priceOther(code: number, previous: number): number {
  if (code < 128) return COST.control;
  // An accented letter splits its word, whose pieces are paid for already.
  if (code < 0x370) return 0;
  if (code < 0x2000) return COST.alphabetic;
  if (code >= 0xd800 && code < 0xe000) return COST.surrogate;
  if (code >= 0x3000 && code < 0xd800) return COST.ideograph;
  const isBoxPiece = code >= 0x2500 && code < 0x2590;
  if (isBoxPiece && code === previous) return COST.repeatedBoxPiece;
  return isBoxPiece || code < 0x2200 || code >= 0xff00 ? COST.commonSymbol : COST.symbol;
}

export function estimateTokens(text: string): number {
  let tokens = 0;
  for (let at = 0, end = 1; at < text.length; at = end) {
    const code = text.charCodeAt(at);
    const kind = CLASSES[code];
    if (kind === LOWER || kind === UPPER) {
      const capitalsEnd = skip(text, at, UPPER);
      end = skip(text, capitalsEnd, LOWER);
      tokens += priceWord(text, at, capitalsEnd, end);
    } else if (kind === DIGIT) {
      end = skip(text, at, DIGIT);
      tokens += Math.ceil((end - at) / 3);
    } else if (kind === MARK) {
      end = skip(text, at, MARK);
      tokens += priceMarks(text, at, end);
      end = skip(text, end, NEWLINE);
    } else if (kind === BLANK || kind === NEWLINE) {
      end = skip(text, skip(text, at, BLANK), NEWLINE);
      tokens += priceSpace(text, at, end);
    } else {
      end = at + 1;
      tokens += priceOther(code, text.charCodeAt(at - 1));
    }
  }
  return Math.ceil(tokens);
}

const SAMPLES = 24;
const SAMPLE_CHARACTERS = 250;

/** Estimates a long text from samples spread over it, cut at whole words. The ledger uses it, since a hook cannot wait. */
export function sampleTokens(text: string): number {
  if (text.length <= SAMPLES * SAMPLE_CHARACTERS) return estimateTokens(text);
  const sample = Array.from({ length: SAMPLES }, (_, index) => {
    const from = Math.floor((index * text.length) / SAMPLES);
    const piece = text.slice(from, from + SAMPLE_CHARACTERS);
    const [start, end] = [piece.search(/\S\s/) + 1, piece.search(/\S\s+\S*$/) + 1];
    return end - start > SAMPLE_CHARACTERS / 2 ? piece.slice(start, end) : piece;
  }).join("");
  return Math.round((estimateTokens(sample) * text.length) / sample.length);
}
