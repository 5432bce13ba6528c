import type { LabStatus } from '../../views'
import { count } from './jobs'

export const desktopWords = {
  open: 'Open Labyard',
  quit: 'Quit',
  keepOpen: 'Keep Labyard open',
  cannotStart: 'Labyard cannot run',
  tryAgain: 'Try again',
  damaged: 'Labyard’s database is damaged',
  restore: 'Restore this backup',
  olderBackup: 'Show an older one',
  quitQuestion: 'Quit Labyard?',
  stillRunning: 'Labyard is still scheduling jobs. Open or quit it from the tray.',
  outOfReach: 'The controller is out of reach',
  summary: ({ runningTasks, waitingTasks }: LabStatus) => `${runningTasks} running, ${waitingTasks} waiting`,
  quitConsequences: ({ runningTasks, waitingTasks }: LabStatus) =>
    [
      runningTasks > 0 &&
        `${count(runningTasks, 'task')} will keep running, with time limits still enforced. You will see the results when you open Labyard again.`,
      waitingTasks > 0 &&
        `${count(waitingTasks, 'task')} will wait: nothing new starts until Labyard is open.`,
    ]
      .filter(Boolean)
      .join('\n\n'),
}
