"use strict";

/**
 * The path of the extension, for any library that can load one.
 * @returns {string}
 */
function getLoadablePath() {
  const binary = `sqlite-dtree-${process.platform}-${process.arch}`;
  try {
    return require.resolve(binary);
  } catch (error) {
    throw new Error(
      `sqlite-dtree: the package ${binary}, which holds the extension, is not installed. ` +
        "Install it too, and do not omit optional dependencies. " +
        "There is one for Linux with glibc and for macOS, on x64 and arm64, and for Windows on x64.",
      { cause: error },
    );
  }
}

/**
 * Adds the SQL functions to a database of node:sqlite or better-sqlite3.
 * @param {{loadExtension(path: string): unknown}} db
 * @returns {void}
 */
function load(db) {
  try {
    db.loadExtension(getLoadablePath());
  } catch (error) {
    if (error instanceof Error && error.message.includes("not allowed")) {
      throw new Error("sqlite-dtree: open the database as new DatabaseSync(path, { allowExtension: true })", { cause: error });
    }
    throw error;
  }
}

module.exports = { load, getLoadablePath };
