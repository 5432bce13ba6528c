import type { IgnoredBecause, JobFileKind, JobFileNotices } from '../../../model/job-file-notices'
import type { Notice } from '../../../model/notices'
import type { Words } from '../catalogue'
import { firstOf } from './lists'

const tooLarge: Record<JobFileKind, string> = {
  table: 'Split it into several jobs.',
  script: 'Put the bulk of it in files that the script reads.',
  jobFile: 'Put a long table in a CSV file, and name that with the key csv.',
}

const ignored: Record<IgnoredBecause, string> = {
  unknown: 'not supported',
  late: 'after the first command',
  misspelt: 'the line must start with exactly #SBATCH',
  replaced: 'a later option replaces it',
  noGpus: 'no GPU is asked for',
  oneQueue: 'only the first partition is used',
}

const cut = (text: string): string => (text.length > 60 ? `${text.slice(0, 60)}…` : text)
const some = (items: (string | number)[]): string => firstOf(items, 20)

export const jobFileNotices = (inWords: (why: Notice) => string): Words<JobFileNotices> => ({
  onLine: ({ line, key, why }) => `Line ${line}, ${cut(key)}: ${inWords(why)}`,
  inNamedFile: ({ file, why }) => `${file}: ${inWords(why)}`,
  notUtf8: ({ kind, line }) =>
    `Line ${line} is not UTF-8 text. Save the file ${kind === 'table' ? 'as "CSV UTF-8"' : 'as plain text with the encoding UTF-8'}.`,
  workbookNotCsv: () => 'This is a workbook or an archive, not text. Save the sheet as "CSV UTF-8".',
  textTooLarge: ({ kind, mib }) => `The file is larger than ${mib} MiB. ${tooLarge[kind]}`,

  emptyTable: () => 'The table has no tasks. It needs a row of column names, then a row for each task.',
  brokenQuotes: ({ line }) =>
    `Line ${line} has a double quote that is not closed at the end of its value. Inside quotes, write a quote as "".`,
  noHeader: ({ line, value }) =>
    `Line ${line} should name the columns, but "${cut(value)}" looks like a value. Add a row of names above the tasks.`,
  unclearHeader: ({ line, other }) =>
    `Either line ${line} or line ${other} could name the columns. Delete empty rows and any title above the names. In a table of one column, write its name without spaces and put double quotes around values that hold a separator.`,
  unnamedColumn: ({ line, column, value }) =>
    `Line ${line} has "${cut(value)}" in column ${column}, which has no name. Name the column or, if a value holds the separator, put double quotes around it.`,
  unevenLine: ({ line, values, columns }) =>
    `Line ${line} has ${values} of the table's ${columns} values. Add the others, which may be empty, or delete the line.`,
  tooManyColumns: ({ most }) => `The table has more than ${most} columns, the most that a sweep may have.`,
  unclearNumber: ({ line, column, value }) =>
    `Line ${line}, ${column}: "${value}" has more than one reading. Write numbers with decimal points and without thousands separators. To keep a list, save the table with commas between its columns and quotes around the list.`,
  noteInTable: ({ line, value }) =>
    `Line ${line}, "${cut(value)}", looks like units, a note or a total. Delete it or, if it is a task, move it in among the others.`,
  linesSkipped: ({ lines }) => `Skipped as a title or a repeated header: line ${some(lines)}.`,
  columnsRenamed: ({ renames }) =>
    `Columns were renamed to serve as variables: ${some(renames.map(({ from, to }) => `"${cut(from)}" is ${to}`))}.`,
  decimalCommasRead: ({ columns }) => `Decimal commas were changed to points in ${some(columns)}.`,

  sbatchIgnored: ({ lines, more }) =>
    `These #SBATCH options have no effect: ${lines
      .map(({ line, text, why }) => `line ${line}, ${cut(text)} (${ignored[why]})`)
      .join('; ')}${more > 0 ? `; and ${more} more` : ''}.`,
  sbatchNeedsValue: () => 'It needs a value.',
  badSbatchValue: ({ text, example }) => `"${cut(text)}" cannot be used. Write it like ${example}.`,
  sbatchConflict: ({ other }) => `It cannot be used together with ${other}. Keep one of them.`,
  severalNodes: () =>
    'This asks for several nodes, and a task runs on one. Ask for one node, or use an array.',
  wholeNodeMemory: () =>
    "Slurm reads 0 as all of a node's memory, and Labyard needs an amount. Write it like --mem=32G.",
  sbatchNotForStage: ({ stage, options }) =>
    `In the stage ${stage}, #SBATCH ${options.join(', ')} has no effect: only the whole job can set that.`,

  malformedYaml: ({ line, detail }) =>
    `Line ${line} is not valid YAML: ${detail}. Indent with spaces, and put quotes around a value that holds ": " or brackets, or starts with a symbol.`,
  yamlTooComplex: ({ line, deepest, most }) =>
    `At line ${line} the file nests more than ${deepest} levels deep, or its aliases make more than ${most.toLocaleString('en')} values or too much text.`,
  notAJobFile: () => 'This is not a job file, which has lines like "command: python train.py".',
  unknownJobKey: ({ nearest }) =>
    `There is no such key. ${nearest ? `Did you mean ${nearest}?` : '"labyard schema" lists the keys.'}`,
  keyNotForStage: () => 'Only the whole job can set this. Move it out of the stage.',
  repeatedJobKey: ({ first }) => `It is already given on line ${first}.`,
  conflictingJobKeys: ({ other }) => `It cannot be used together with ${other}. Keep one of them.`,
  wrongShape: ({ description }) => `The value has the wrong form. This key takes: ${description}`,
  badSwitch: ({ text }) => `"${cut(text)}" is neither true nor false.`,
  namelessStage: () => 'Each stage needs a name.',
  argsWithoutCommand: () => 'Give the command or script that takes these arguments beside them.',
})
