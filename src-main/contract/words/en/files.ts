import type { FileErrors } from '../../../model/job-notices'
import type { Amount } from '../../../model/parcels'
import { SNAPSHOT_DAYS, type FileState, type Retention } from '../../../model/retention'
import { formatBytes } from '../../../model/units'
import type { Words } from '../catalogue'
import { count } from './jobs'

export const amountInWords = ({ files, bytes }: Amount): string =>
  `${files.toLocaleString('en')} ${files === 1 ? 'file' : 'files'}, ${formatBytes(bytes)}`

export function retentionInWords({ folderDays, logDays }: Retention): string {
  const snapshots = `Snapshots of attached folders go ${SNAPSHOT_DAYS} days after their last use.`
  if (folderDays === null) return `Working folders and logs are kept until someone deletes them. ${snapshots}`
  const logs =
    logDays === null ? 'Logs are kept.' : `Logs go after ${count(Math.max(folderDays, logDays), 'day')}.`
  return `Working folders go ${count(folderDays, 'day')} after a job has ended and its outputs have been downloaded. ${logs} Outputs that nobody has downloaded are kept until someone deletes them. ${snapshots}`
}

export const fileStateWords: Record<FileState, string> = {
  kept: 'On the nodes',
  collected: 'Downloaded, and still on the nodes',
  uncollected: 'Kept past their time, because nobody has downloaded the outputs',
  logsOnly: 'Deleted, but for the logs',
  deleted: 'Deleted',
}

export const fileErrors: Words<FileErrors> = {
  uploadTooLarge: (most) =>
    `A job may bring at most ${amountInWords(most)}. List what it does not need in .labyardignore, or keep the data in a folder on the nodes.`,
  uploadGone: () =>
    `The snapshot of the job's folder is gone, as happens ${SNAPSHOT_DAYS} days after its last use. Attach the folder again.`,
  emptyFolder: ({ folder }) => `${folder} holds nothing to send: it is empty, or all in it is ignored.`,
  unreadableIgnoreFile: ({ file }) => `${file} is not plain UTF-8 text. Save it as UTF-8 and try again.`,
  changedMeanwhile: ({ file }) =>
    `${file} changed while it was being copied, so nothing was submitted. Try again, or list it in .labyardignore.`,
  unsafePath: ({ path }) =>
    `"${path}" was refused: it is given twice, is nested too deep, or could lead outside its folder.`,
  filesCutShort: () => 'The files did not arrive whole. Try again.',
  unknownTransfer: () => 'That transfer has ended. Start it again.',
  tooManyTransfers: ({ most }) => `${most} transfers are under way already. Wait for one to end.`,
  tooManyFiles: ({ most }) =>
    `That is more than ${most.toLocaleString('en')} files. Take one task at a time, or have the job pack them.`,
  nothingDeclared: ({ id }) =>
    `Job ${id} ran in a folder of your own and declares no outputs. Browse its files, or name the ones to download.`,
  outputUnmatched: ({ pattern, task, tasks }) =>
    `No file matches the output ${pattern} in task ${task}${tasks > 1 ? ` and ${count(tasks - 1, 'other')}` : ''}.`,
  noOutputs: ({ id }) =>
    `Job ${id} has left no file that counts as an output. Browse its files to see what is there.`,
  notStarted: ({ id }) => `That part of job ${id} has not started, so it has no files.`,
  filesDeleted: ({ id }) => `The working folders of job ${id} have been deleted.`,
  filesMissing: ({ node, tasks }) =>
    `The files of ${count(tasks, 'task')} were on ${node}, and the node or the files have been removed.`,
  filesAway: ({ node, tasks }) =>
    `The files of ${count(tasks, 'task')} are on ${node}, which does not answer.`,
  unnameableFiles: ({ node, example }) =>
    `Files on ${node} whose names are not UTF-8 cannot be copied, such as ${example}. Rename them there.`,
  noSuchFile: ({ path }) => `The task has nothing at ${path}.`,
  cannotReadFiles: ({ detail }) => `The node could not read or delete the files (${detail}).`,
  wouldReplace: ({ file }) =>
    `${file} is there already and differs, so nothing was saved. Choose another folder, or ask to overwrite.`,
  outputsUncollected: ({ id }) =>
    `Job ${id} has outputs that nobody has downloaded. Download them first, or ask to delete them too.`,
  filesInUse: ({ id }) => `The files of job ${id} are being downloaded or deleted. Try again shortly.`,
}
