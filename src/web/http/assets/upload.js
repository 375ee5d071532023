// @ts-check
// Turns a learner's file into text with LF line ends, or refuses it with a reason and a remedy.
// The server works out the file's encoding, so that it is read as Tribunal reads any other file.

/** Control characters that text does not hold. Tabs, line ends, form feeds and escapes are text. */
const BINARY = /[\0-\x08\x0e-\x19\x1c-\x1f]/;

/** @param {number} bytes */
export function formatSize(bytes) {
  return bytes % 1024 ? `${bytes.toLocaleString("en")} bytes` : `${(bytes / 1024).toLocaleString("en")} KiB`;
}

/**
 * @param {File} file
 * @param {number} maxBytes The limit on the file, and on its text as UTF-8.
 * @returns {Promise<{ text: string } | { refusal: string }>}
 */
export async function readSource(file, maxBytes) {
  const tooLarge = { refusal: `${file.name} is over the limit of ${formatSize(maxBytes)}. Choose a smaller file.` };
  if (file.size > maxBytes) return tooLarge;
  const body = await file.arrayBuffer().catch(() => undefined);
  if (!body) return { refusal: `${file.name} cannot be read. Choose a source file, not a folder.` };

  const response = await fetch("/editor/decode", { method: "POST", body }).catch(() => undefined);
  if (response?.status === 401) return { refusal: "You are logged out. Reload the page to log in; your draft is kept." };
  const decoded = response?.ok ? await response.text().catch(() => undefined) : undefined;
  if (decoded === undefined) return { refusal: `The judge cannot be reached, so ${file.name} was not opened. Try again.` };

  if (BINARY.test(decoded)) {
    return { refusal: `${file.name} is not text. Choose the source file, not a program or an archive.` };
  }
  const text = decoded.replace(/\r\n?/g, "\n");
  return new Blob([text]).size > maxBytes ? tooLarge : { text };
}
