import type { TaskView } from '../contract/job-views'
import { spreadsheetCsv } from './spreadsheet'

/** Which values each task had, and so which folder of a download holds what. */
export function taskCsv(tasks: TaskView[]): string {
  const names = [...new Set(tasks.flatMap(({ parameters }) => Object.keys(parameters)))]
  // A negative number would otherwise be escaped as if it were a formula.
  const cell = (value = '') => (String(Number(value)) === value ? Number(value) : value)
  const rows = tasks.map(({ name, state, node, exitCode, startedAt, endedAt, parameters }) => [
    ...[name, ...names.map((column) => cell(parameters[column])), state, node, exitCode],
    startedAt === null || endedAt === null ? null : (endedAt - startedAt) / 1000,
  ])
  return spreadsheetCsv([['task', ...names, 'state', 'node', 'exit_code', 'seconds'], ...rows])
}
