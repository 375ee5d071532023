// @ts-check
// Turns a learner's file into text with LF line ends, or refuses it with a reason and a remedy.

/** Control characters that text does not hold. Tabs, line ends, form feeds and escapes are text. */
const BINARY = /[\0-\x08\x0e-\x19\x1c-\x1f]/;

/** @param {number} bytes */
export function formatSize(bytes) {
  return bytes % 1024 ? `${bytes.toLocaleString("en")} bytes` : `${(bytes / 1024).toLocaleString("en")} KiB`;
}

/** @param {string} encoding @param {Uint8Array} bytes */
function strictly(encoding, bytes) {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** The encoding that a BOM names, or that the zero bytes of ASCII in UTF-16 show. @param {Uint8Array} bytes */
function evidentEncoding(bytes) {
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) return "utf-8";
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  const [even, odd] = [0, 1].map((side) => bytes.filter((byte, at) => !byte && at % 2 === side).length);
  if (Math.abs(even - odd) <= bytes.length / 5) return undefined;
  return odd > even ? "utf-16le" : "utf-16be";
}

/**
 * Accented letters can form valid CP949 by chance, but then they give Hanja or rare syllables,
 * or stand in the middle of a Latin word.
 * @param {Uint8Array} bytes
 */
function looksKorean(bytes) {
  /** @param {number} at */
  const latin = (at) => /[a-z]/i.test(String.fromCharCode(bytes[at] ?? 0));
  let balance = 0;
  for (let at = 0; at < bytes.length; at++) {
    if (bytes[at] < 0x80) continue;
    const everyday = bytes[at] >= 0xa1 && bytes[at] <= 0xc8 && bytes[at + 1] >= 0xa1;
    balance += everyday && !(latin(at - 1) && latin(at + 2)) ? 1 : -1;
    at++;
  }
  return balance >= 0;
}

/** @param {Uint8Array} bytes @returns {string | undefined} Nothing if they are not text. */
export function decode(bytes) {
  const evident = evidentEncoding(bytes);
  const text = evident
    ? new TextDecoder(evident).decode(bytes)
    : strictly("utf-8", bytes)
      // Browsers know CP949 by the name of its subset.
      ?? (looksKorean(bytes) ? strictly("euc-kr", bytes) : undefined)
      ?? new TextDecoder("windows-1252").decode(bytes);
  return BINARY.test(text) ? undefined : text.replace(/\r\n?/g, "\n");
}

/**
 * @param {File} file @param {number} mostBytes The limit on the text as UTF-8.
 * @returns {Promise<{ text: string } | { refusal: string }>}
 */
export async function readSource(file, mostBytes) {
  const tooLarge = { refusal: `${file.name} is over the limit of ${formatSize(mostBytes)}. Choose a smaller file.` };
  // UTF-16 with CRLF takes up to four bytes for each one that is kept, and two for its BOM.
  if (file.size > 4 * mostBytes + 2) return tooLarge;
  const buffer = await file.arrayBuffer().catch(() => undefined);
  if (!buffer) return { refusal: `${file.name} cannot be read. Choose a source file, not a folder.` };
  const text = decode(new Uint8Array(buffer));
  if (text === undefined) {
    return { refusal: `${file.name} is not text. Choose the source file, not a program or an archive.` };
  }
  return new Blob([text]).size > mostBytes ? tooLarge : { text };
}
