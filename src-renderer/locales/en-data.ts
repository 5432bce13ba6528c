import type { MessageContext } from 'vue-i18n'
import { backupKindWords, restoreInWords } from '../../src-main/contract/words/en/data'
import type { RestorePlan } from '../../src-main/model/backups'

export default {
  backups: {
    title: 'Backups',
    lead: 'Labyard backs up its database every hour in which something changed, and before upgrading it. Attached folders and files on nodes are not part of it.',
    none: 'There is no backup yet.',
    now: 'Back up now',
    making: 'Backing up…',
    made: 'Made',
    age: 'Age',
    kind: 'Kind',
    size: 'Size',
    kinds: backupKindWords,
    showAll: 'Show all {n}',
    choose: 'Restore…',
    question: 'Go back to this backup?',
    plan: ({ named }: MessageContext) =>
      restoreInWords(named('plan') as RestorePlan, named('now') as number).join('\n\n'),
    restore: 'Restore',
    restoring: 'Checking and restoring it. A large database takes a minute.',
    failing: 'Backups are failing.',
    see: 'See the backups',
  },
  diagnostics: {
    title: 'Diagnostics',
    holds:
      'One text file to send with a bug report. It holds versions, the nodes’ states, readings and problem codes, the shape of the queues, counts, how recent tasks ended, the list of backups, a check of the database, and where Labyard’s own errors arose.',
    omits: 'It holds no names, addresses, paths, commands, environments, logs, keys or passwords.',
    save: 'Save diagnostics…',
    collecting: 'Collecting…',
  },
}
