import type { SweepErrors } from '../../../model/job-notices'
import type { Words } from '../catalogue'

export const sweepErrors: Words<SweepErrors> = {
  tooManyTasksInJob: ({ count, most }) =>
    `That makes ${count.toLocaleString('en')} tasks, and a job may have ${most.toLocaleString('en')}. Split it into several jobs.`,
  badArray: ({ text }) => `"${text}" is not a range of indexes. Write it like 1-100, 0-90:10 or 1,5,7-9.`,
  repeatedIndex: ({ index }) => `The index ${index} is given twice.`,
  badParameter: ({ text }) =>
    `"${text}" does not give a parameter's values. Write it like lr=0.1,0.01 or seed=1..5, with double quotes around a value that is empty or holds a comma.`,
  badParameterName: ({ name }) =>
    `"${name}" cannot name a parameter. Use letters, digits and _, and do not start with a digit.`,
  repeatedParameter: ({ name }) =>
    `The parameter ${name} is given twice. Letter case does not tell two apart.`,
  unevenRow: ({ row, columns }) => `Row ${row} of the table does not have ${columns} values.`,
  noTableChosen: () => 'Choose the CSV file that has a row for each task.',
  badMoment: ({ text }) =>
    `"${text}" is not a time to start. Write it like 22:00, tomorrow 9:00, 2027-03-01 08:30 or +2h.`,
}
