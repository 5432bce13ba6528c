import { stringify } from 'csv-stringify/sync'

/** Without the byte order mark, Excel reads a file in the system's own encoding. */
export const spreadsheetCsv = (rows: unknown[][]): string =>
  stringify(rows, { bom: true, escape_formulas: true, record_delimiter: 'windows' })
