import { computed, watch, type ComputedRef } from 'vue'
import type { Notice } from '../../src-main/model/notices'
import { useAction, type Action } from '../app/action'
import { say, t } from '../app/i18n'
import { useStanding } from '../app/standing'

interface Absence {
  title: string
  reason: string
  /** It ends by itself once the controller answers. */
  isPassing: boolean
}

const REFUSALS = ['unknownKey', 'memberUnconfirmed']
/** The title says the rest. */
const causeOf = (problem: Notice): Notice =>
  problem.code === 'controllerAway' ? problem.params.why : problem

/** Why a controller elsewhere does not serve this window, with the outcome of logging in again. */
export function useAbsence(): { absence: ComputedRef<Absence | undefined>; login: Action } {
  const { remote, refusal } = useStanding()
  const login = useAction()
  const cause = computed(() => {
    const problem = remote.value && (remote.value.problem ?? refusal.value)
    return problem && problem.code !== 'connecting' ? causeOf(problem) : undefined
  })
  watch(
    () => cause.value?.code,
    () => (login.problem = undefined),
  )
  const absence = computed(() => {
    if (!remote.value || !cause.value) return undefined
    const { station, address, needsPerson } = remote.value
    const isRefused = REFUSALS.includes(cause.value.code)
    return {
      title: t(isRefused ? 'away.refuses' : 'away.outOfReach', { place: station?.node ?? address }),
      reason: say(login.problem ? causeOf(login.problem) : cause.value),
      isPassing: !isRefused && !needsPerson,
    }
  })
  return { absence, login }
}
