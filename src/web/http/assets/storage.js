// @ts-check
// The browser's localStorage. What cannot be stored is held in memory, so nothing is lost while the
// page stays open. When the storage is full, the oldest versions make room, and never a draft.

/** The keys of versions start with this, and then sort by age. */
export const VERSION_PREFIX = "tribunal:version:";
/** A longer text might not fit whatever is dropped, so nothing is dropped for it. */
const MOST_ROOM_TO_MAKE = 600_000;

/** @type {Map<string, string | null>} */
const unsaved = new Map();

/** @param {string} key */
export function read(key) {
  if (unsaved.has(key)) return unsaved.get(key) ?? null;
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

/**
 * @param {string} key @param {string | null} text Null removes the key.
 * @returns {string} Why it is not saved, or nothing.
 */
export function write(key, text) {
  try {
    if (text === null) localStorage.removeItem(key);
    else localStorage.setItem(key, text);
    unsaved.delete(key);
    return "";
  } catch (error) {
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    const oldest = isFull && text && text.length <= MOST_ROOM_TO_MAKE && storedVersionKeys().sort()[0];
    if (oldest) {
      localStorage.removeItem(oldest);
      return write(key, text);
    }
    unsaved.set(key, text);
    return `Your code is not being saved, because this browser's storage is ${isFull ? "full" : "turned off"}. `
      + "Submit or copy it before you leave this page.";
  }
}

/** Returns the keys of all versions, the oldest first. */
export function versionKeys() {
  const held = [...unsaved.keys()].filter((key) => key.startsWith(VERSION_PREFIX));
  return [...storedVersionKeys(), ...held].sort();
}

function storedVersionKeys() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(VERSION_PREFIX));
  } catch {
    return [];
  }
}
