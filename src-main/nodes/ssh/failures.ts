import { LOGIN_FAILURES, type LoginHints } from '../../model/node-notices'
import { problemOf, Refusal, type NoticeCode, type Problem } from '../../model/notices'

const FIRST_WAIT_MS = 1000
const LONGEST_WAIT_MS = 30_000

export const isLoginFailure = (error: unknown): boolean => LOGIN_FAILURES.includes(problemOf(error).code)

/** Adds to a failure with one of these codes, and leaves any other as it is. */
export async function withHints(
  error: unknown,
  codes: NoticeCode[],
  hints: () => LoginHints | Promise<LoginHints>,
): Promise<unknown> {
  const problem = problemOf(error)
  if (!codes.includes(problem.code)) return error
  return Refusal.of({ ...problem, params: { ...problem.params, ...(await hints()) } } as Problem)
}

/** Which accounts are left alone: for a while after a network failure, and after a refusal until an admin logs in. */
export class Failures {
  private readonly failures = new Map<string, { error: unknown; wait: number; until: number }>()

  constructor(private readonly now: () => number = () => performance.now()) {}

  /** Throws the last failure again while it stands. */
  check(account: string): void {
    const failure = this.failures.get(account)
    if (failure && this.now() < failure.until) throw failure.error
  }

  note(account: string, error: unknown): void {
    const before = this.failures.get(account)
    if (before?.until === Infinity && !isLoginFailure(error)) return
    const wait = before ? Math.min(before.wait * 2, LONGEST_WAIT_MS) : FIRST_WAIT_MS
    this.failures.set(account, { error, wait, until: isLoginFailure(error) ? Infinity : this.now() + wait })
  }

  clear(account: string): void {
    this.failures.delete(account)
  }

  forgetNetwork(): void {
    for (const [account, { until }] of this.failures) if (until !== Infinity) this.failures.delete(account)
  }
}
