// What leaves the lab. Every field is chosen here by name, so nothing that is added to a job follows unasked.
import { inWords } from '../../contract/words'
import { alertInWords, webhookWords } from '../../contract/words/en/alerts'
import type { Alert, EndedJob, Post } from '../../model/alerts'
import type { Notice, NoticeCode } from '../../model/notices'

/** Causes whose words hold nothing of a command, environment or log. Of any other, only the code is posted. */
const WORDED = new Set<NoticeCode>([
  ...(['exited', 'timeLimit', 'outOfMemory', 'memoryLimit', 'virtualLimit'] as const),
  ...(['rebooted', 'vanished', 'lost', 'noSnapshot', 'dependencyFailed', 'stageFailed'] as const),
  ...(['hostNotFound', 'hostUnreachable', 'connectionRefused', 'connectionLost', 'notSsh'] as const),
  ...(['notAnswering', 'channelRefused', 'hostKeyChanged', 'loginRefused', 'passphraseNeeded'] as const),
  ...(['badKeyFile', 'diskFull', 'tasksFailing', 'gpuDriverFailed', 'gpusNotAnswering'] as const),
  ...(['gpuToolGone', 'cardMissing', 'cardFailed', 'forgotten', 'superseded'] as const),
  ...(['passwordForgotten', 'codeNeeded', 'wrongPassword', 'sshMissing', 'localNetworkBlocked'] as const),
])

function say(cause: Notice): string {
  if (cause.code === 'noFolder')
    return inWords({ code: cause.code, params: { ...cause.params, folder: webhookWords.hiddenFolder } })
  return WORDED.has(cause.code) ? inWords(cause) : webhookWords.withheld
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' }

/** Slack's markup is escaped. Mentions and links have no escape, so a zero-width space breaks them. */
function inert(line: string): string {
  return line
    .replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, ' ')
    .replace(/[&<>]/g, (character) => ENTITIES[character] ?? '')
    .replace(/[@\]]|[~#:](?=\S)|\.(?=\p{L})/gu, '$&\u200b')
}

const causeFields = (cause: Notice | null) => cause && { code: cause.code, message: say(cause) }

const jobFields = ({ id, name, isNamed, state, taskCount, seconds, cause }: EndedJob) => ({
  ...{ id, name: isNamed ? name : null, state, taskCount, seconds },
  cause: causeFields(cause),
})

function fieldsOf(alert: Alert): object {
  switch (alert.kind) {
    case 'jobEnded':
      return { member: alert.member, job: jobFields(alert.job) }
    case 'jobsEnded':
      return { member: alert.member, counts: alert.counts, failures: alert.failures.map(jobFields) }
    case 'nodeTrouble':
      return { nodes: alert.nodes, cause: causeFields(alert.cause) }
    case 'labUnreachable':
      return { nodes: alert.nodes }
  }
}

function textOf(alert: Alert): string {
  const isCommand = alert.kind === 'jobEnded' && !alert.job.isNamed
  const { title, body } = alertInWords(isCommand ? { ...alert, job: { ...alert.job, name: '' } } : alert, say)
  return [title, ...body.split('\n')].map(inert).join('\n')
}

/** Without an alert, it is a test. */
export function postOf(alert: Alert | null, at: number, random: () => number): Post {
  const id = [at, random() * 2 ** 48].map((part) => Math.floor(part).toString(36)).join('-')
  const content = alert
    ? { text: textOf(alert), event: alert.kind, ...fieldsOf(alert) }
    : { text: webhookWords.test, event: 'test' }
  return { id, body: JSON.stringify({ ...content, id, at }), tries: 0 }
}
