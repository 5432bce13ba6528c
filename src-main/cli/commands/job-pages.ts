// Long answers come in pages, so that no one call holds the controller up.
import type { Client } from '../../contract/api'
import type { JobDetail } from '../../contract/job-views'
import { ahead } from '../../model/ahead'

const PAGE_TASKS = 2500
const PAGES_AHEAD = 4

/** Tasks after the first page are as they were a moment later than the rest. */
export async function withAllTasks(client: Client, id: number): Promise<JobDetail> {
  const pageFrom = (from: number) => client.call('jobs.show', { id, from, limit: PAGE_TASKS })
  const job = await client.call('jobs.show', { id, limit: PAGE_TASKS })
  const starts = []
  for (let from = PAGE_TASKS; from < job.taskCount; from += PAGE_TASKS) starts.push(from)
  for (const [, page] of ahead(starts, PAGES_AHEAD, pageFrom)) {
    const { tasks, stages } = await page
    job.tasks.push(...tasks)
    job.stages.push(...stages.filter(({ name }) => name !== job.stages.at(-1)?.name))
  }
  return job
}
