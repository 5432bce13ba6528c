import type { Notice } from './notices'

type None = Record<string, never>

export type JobFileKind = 'table' | 'script' | 'jobFile'
export type IgnoredBecause = 'unknown' | 'late' | 'misspelt' | 'replaced' | 'noGpus' | 'oneQueue'

/** About job files, scripts with #SBATCH lines, and a sweep's CSV file. */
export interface JobFileNotices {
  onLine: { line: number; key: string; why: Notice }
  inNamedFile: { file: string; why: Notice }
  notUtf8: { kind: JobFileKind; line: number }
  workbookNotCsv: None
  textTooLarge: { kind: JobFileKind; mib: number }

  emptyTable: None
  brokenQuotes: { line: number }
  noHeader: { line: number; value: string }
  unclearHeader: { line: number; other: number }
  unnamedColumn: { line: number; column: number; value: string }
  unevenLine: { line: number; values: number; columns: number }
  tooManyColumns: { most: number }
  unclearNumber: { line: number; column: string; value: string }
  noteInTable: { line: number; value: string }
  linesSkipped: { lines: number[] }
  columnsRenamed: { renames: { from: string; to: string }[] }
  decimalCommasRead: { columns: string[] }

  sbatchIgnored: { lines: { line: number; text: string; why: IgnoredBecause }[]; more: number }
  sbatchNeedsValue: None
  badSbatchValue: { text: string; example: string }
  sbatchConflict: { other: string }
  severalNodes: None
  wholeNodeMemory: None
  sbatchNotForStage: { stage: string; options: string[] }

  malformedYaml: { line: number; detail: string }
  yamlTooComplex: { line: number; deepest: number; most: number }
  notAJobFile: None
  unknownJobKey: { nearest?: string }
  keyNotForStage: None
  repeatedJobKey: { first: number }
  conflictingJobKeys: { other: string }
  wrongShape: { description: string }
  badSwitch: { text: string }
  namelessStage: None
  argsWithoutCommand: None
}
