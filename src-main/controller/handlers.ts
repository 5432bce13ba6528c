import { exportHadoop } from '../formats/hadoop'
import { readJobFile, writeJobFile } from '../formats/jobs/job-file'
import { readScript } from '../formats/jobs/sbatch'
import { readTable } from '../formats/jobs/table'
import { taskCsv } from '../formats/task-csv'
import { usageCsv } from '../formats/usage-csv'
import { notice } from '../model/notices'
import type { Handlers } from './call'
import { dataHandlers } from './data'
import { enrolmentHandlers } from './enrolment/handlers'
import { browse } from './files/browse'
import { authorIdOf } from './jobs/authors'
import { readLog, searchLog } from './jobs/logs'
import { cancel, hold, move, prioritise, rerun } from './jobs/requests'
import { resize } from './jobs/resize'
import { check, describe, edit, runAgain, submit } from './jobs/submitting'
import { removeTemplate, saveTemplate, template } from './jobs/templates'
import { listEnvironments } from './nodes/environments'
import { nodeHandlers } from './nodes/handlers'
import { memberHandlers, updateSettings } from './people'
import { applyPlan, planView, readHadoop } from './queues'
import { releaseHold, takeOver } from './recovery/requests'
import { tryOnLastWeek } from './replay/trial'
import { usageReport } from './use/report'
import { historyOf, pastRuns } from './use/views'
import { jobDetail, jobList } from './views/jobs'
import { labStatus } from './views/lab'
import { queueList } from './views/queues'
import { taskGrid } from './views/tasks'

export const handlers: Handlers = {
  'lab.status': (_, call) => labStatus(call),
  'settings.get': (_, { lab }) => lab.members.settings,
  'settings.update': (input, call) => updateSettings(call, input),
  'audit.list': ({ before = Number.MAX_SAFE_INTEGER, limit }, { lab }) =>
    lab.context.store.history.entries(before, limit),
  'alerts.get': (_, { lab }) => lab.context.alerts.view(),
  'alerts.update': (input, { lab, audit }) => lab.context.alerts.update(input, audit),
  'alerts.test': (_, { lab }) => lab.context.alerts.test(),

  'recovery.release': (_, call) => releaseHold(call),
  'recovery.takeOver': (_, call) => takeOver(call),

  'queues.list': ({ label }, { lab }) => queueList(lab, label),
  'queues.plan': ({ revision }, { lab }) => planView(lab, revision),
  'queues.history': (_, { lab }) => lab.context.store.history.revisions(),
  'queues.apply': ({ plan, basedOn }, call) => applyPlan(call, plan, basedOn),
  'queues.readHadoop': ({ text }, call) => readHadoop(call, text),
  'queues.try': (input, { lab }) => tryOnLastWeek(lab, input),
  'queues.stopTrying': (_, { lab }) => lab.context.replayer?.stop(),
  'queues.writeHadoop'({ format }, { lab }) {
    const { ledger } = lab.context.scheduler
    return exportHadoop(ledger.plan, format, ledger.partition('').total)
  },

  ...memberHandlers,
  ...enrolmentHandlers,
  ...nodeHandlers,
  ...dataHandlers,

  'jobs.submit': (input, call) => submit(call, input),
  'jobs.check': (input, call) => check(call, input),
  'jobs.runAgain': ({ id }, call) => runAgain(call, id),
  'jobs.describe': ({ id }, { lab }) => describe(lab, id),
  'jobs.csv': ({ id }, call) => taskCsv(jobDetail(call, { id }).tasks),
  'jobs.edit': (input, call) => edit(call, input),
  'jobs.list': (input, call) => jobList(call, input),
  'jobs.show': (input, call) => jobDetail(call, input),
  'jobs.grid': (input, { lab }) => taskGrid(lab, input),
  'jobs.hold': ({ ids }, call) => hold(call, ids, true),
  'jobs.release': ({ ids }, call) => hold(call, ids, false),
  'jobs.rerun': ({ id }, call) => rerun(call, id),
  'jobs.wait': ({ ids }, { waiter }) => waiter.wait(ids),
  'jobs.cancel': ({ ids }, call) => cancel(call, ids),
  'jobs.move': (input, call) => move(call, input),
  'jobs.prioritise': (input, call) => prioritise(call, input),
  'jobs.resize': (input, call) => resize(call, input),
  'jobs.log': (input, { lab }) => readLog(lab, input),
  'jobs.searchLog': (input, { lab }) => searchLog(lab, input),

  'environments.list': (_, { lab, caller }) => listEnvironments(lab, authorIdOf(lab, caller)),
  'templates.list': (_, { lab, caller }) => lab.context.store.templates.names(caller.name),
  'templates.get': ({ name }, call) => template(call, name),
  'templates.save': ({ name, job, replace }, call) => saveTemplate(call, name, job, replace),
  'templates.remove': ({ name }, call) => removeTemplate(call, name),

  'formats.readJob': ({ text, files }, { lab }) => readJobFile(text, { files, now: lab.context.clock.now() }),
  'formats.readScript': ({ text }) => readScript(text),
  'formats.readTable': ({ text }) => readTable(text),
  'formats.writeJob': ({ job }) => writeJobFile(job),

  'uploads.open': (_, { transfers, space, caller }) => transfers.openUpload(space.meterFor(caller)),
  'uploads.write': (input, { transfers }) => transfers.write(input),
  'uploads.finish': ({ transfer }, { transfers }) => transfers.finishUpload(transfer),
  'downloads.open': (input, { transfers }) => transfers.openDownload(input),
  'downloads.read': ({ transfer }, { transfers }) => transfers.read(transfer),
  'transfers.end': ({ transfer, saved }, { transfers }) => transfers.end(transfer, saved),
  'files.list': (input, { lab }) => browse(lab, input),
  async 'files.delete'({ id, evenUncollected }, { lab, caller, audit }) {
    await lab.cleaner.delete(id, evenUncollected)
    const { member } = lab.jobs.record(id)
    if (member !== caller.name) audit(notice('filesDeletedFor', { id, member }))
  },
  'retention.get': (_, { lab }) => ({
    ...lab.cleaner.retention,
    uncollectedJobs: lab.context.store.jobs.countWithFiles('uncollected'),
  }),
  'retention.set'(retention, { lab, audit }) {
    lab.cleaner.setRetention(retention)
    audit(notice('retentionChanged', retention))
  },

  'use.report': (input, { lab }) => usageReport(lab, input),
  'use.csv': (input, { lab }) => usageCsv(usageReport(lab, input)),
  'use.history': (input, { lab }) => historyOf(lab, input),
  'use.pastRuns': (input, call) => pastRuns(call, input),
}
