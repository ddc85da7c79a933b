"use strict";

const { join } = require("node:path");

/**
 * The path of the extension, for any library that can load one.
 * @returns {string}
 */
function getLoadablePath() {
  return join(__dirname, "dtree.so");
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
