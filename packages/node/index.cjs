"use strict";

const { existsSync } = require("node:fs");
const { join } = require("node:path");

/**
 * The path of the extension, for any library that can load one.
 * @returns {string}
 */
function getLoadablePath() {
  const ending = process.platform === "win32" ? "dll" : process.platform === "darwin" ? "dylib" : "so";
  const path = join(__dirname, "native", `dtree.${ending}`);
  if (!existsSync(path)) {
    throw new Error("sqlite-dtree: the extension for this system is missing. Install the package that was made for it, or install from git and let npm run its scripts.");
  }
  return path;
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
