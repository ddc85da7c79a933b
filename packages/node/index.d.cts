/** The path of the extension, for any library that can load one. */
export function getLoadablePath(): string;

/** Adds the SQL functions to a database of node:sqlite or better-sqlite3. */
export function load(db: { loadExtension(path: string): unknown }): void;
