import type { AlertErrors } from '../../../model/alert-notices'
import type { Alert, EndedJob } from '../../../model/alerts'
import type { Notice } from '../../../model/notices'
import { formatDuration } from '../../../model/units'
import type { Words } from '../catalogue'
import { count } from './jobs'
import { firstOf } from './lists'

const MOST_NAMED = 4

export const alertErrors: Words<AlertErrors> = {
  badWebhookUrl: () => 'That is not a web address. Paste the whole URL, from https:// or http:// on.',
  noWebhook: () => 'No webhook is set. Give its URL first.',
  webhookRefused: ({ status }) =>
    `The webhook answered with HTTP status ${status}. ${status === 429 || status >= 500 ? 'Its server is busy or in trouble.' : 'Check that its URL is complete and still valid.'}`,
  webhookRedirected: ({ status }) =>
    `The webhook answered with a redirect (HTTP status ${status}), which Labyard does not follow. Give the final URL.`,
  webhookSilent: ({ seconds }) => `The webhook did not answer within ${formatDuration(seconds)}.`,
  webhookUnreachable: ({ code }) =>
    `The webhook could not be reached (${code}). Check its URL, and your network or VPN.`,
}

export const webhookWords = {
  test: 'This is a test from Labyard. Alerts about ended jobs and node trouble will arrive here.',
  withheld: 'See Labyard for the cause.',
  hiddenFolder: '(not shown)',
}

const listed = (names: string[]): string => firstOf(names, MOST_NAMED)

/** `say` words a cause. A job's member is named unless they are the `viewer`. */
export function alertInWords(
  alert: Alert,
  say: (cause: Notice) => string,
  viewer?: string,
): { title: string; body: string } {
  const whose = 'member' in alert && alert.member !== viewer ? ` of ${alert.member}` : ''
  const causeOf = ({ cause }: EndedJob) => (cause ? say(cause) : '')
  switch (alert.kind) {
    case 'jobEnded': {
      const { id, name, state, seconds, taskCount } = alert.job
      const ran =
        seconds === null
          ? 'It never started.'
          : `${taskCount > 1 ? `Its ${taskCount} tasks` : 'It'} ran for ${formatDuration(seconds)}.`
      return {
        title: `Job ${id}${whose} ${state === 'cancelled' ? 'was cancelled' : state}${name && `: ${name}`}`,
        body: `${causeOf(alert.job)} ${ran}`.trim(),
      }
    }
    case 'jobsEnded': {
      const counts = Object.entries<number>({ ...alert.counts }).filter(([, jobs]) => jobs > 0)
      const total = counts.reduce((sum, [, jobs]) => sum + jobs, 0)
      return {
        title: `${count(total, 'job')}${whose} ended`,
        body: [
          `${counts.map(([state, jobs]) => `${jobs} ${state}`).join(', ')}.`,
          ...alert.failures.map((job) => `Job ${job.id} failed. ${causeOf(job)}`.trim()),
        ].join('\n'),
      }
    }
    case 'nodeTrouble': {
      const { nodes, isUnreachable, cause } = alert
      const areSeveral = nodes.length > 1
      return {
        title: `${listed(nodes)} ${areSeveral ? 'are' : 'is'} ${isUnreachable ? 'unreachable' : 'unhealthy'}`,
        body: `${areSeveral ? `${nodes[0]}: ` : ''}${say(cause)}`,
      }
    }
    case 'labUnreachable':
      return {
        title: 'The lab’s network is out of reach',
        body: `None of ${listed(alert.nodes)} answers. Check this computer’s network or VPN. Tasks that had started keep running on any node that is on.`,
      }
  }
}
