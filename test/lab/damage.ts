import { hash } from 'node:crypto'
import { closeSync, existsSync, openSync, readFileSync, writeSync } from 'node:fs'

/** Overwrites one page of a database, counted from 1. */
export function scribble(file, page) {
  const descriptor = openSync(file, 'r+')
  writeSync(descriptor, Buffer.alloc(4096, 0xa5), 0, 4096, (page - 1) * 4096)
  closeSync(descriptor)
}

/** Of a database and its log, where a missing file is like an empty one. */
export const digestsOf = (file) =>
  [file, `${file}-wal`].map((path) => hash('sha256', existsSync(path) ? readFileSync(path) : ''))
