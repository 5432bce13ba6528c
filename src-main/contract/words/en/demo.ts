import type { DemoErrors, RealThing } from '../../../model/demo-notices'
import { formatDuration } from '../../../model/units'
import type { Words } from '../catalogue'

const LACKS: Record<RealThing, string> = {
  machines: 'connects to no real machine',
  moving: 'has no real machine to move its controller to',
  joining: 'cannot join a real lab',
  enrolment: 'has no real accounts to enrol',
  webhooks: 'sends nothing to a webhook',
  files: 'has no files, since its tasks run nothing',
  backups: 'saves nothing, so it has no backups or diagnostics',
}

export const demoErrors: Words<DemoErrors> = {
  notInDemo: ({ thing }) => `The demo ${LACKS[thing]}. Leave the demo to do this in a lab of your own.`,
}

export const demoTitle = 'Labyard demo: a simulated lab'

export const demoLog = {
  start: (command: string, seconds: number) =>
    `This task is simulated. Nothing is run.\nFor ${formatDuration(seconds)} it pretends to run: ${command}`,
  step: (step: number, steps: number) => `Simulated step ${step} of ${steps}`,
  end: (code: number) => `The simulated task ends with code ${code}.`,
}
