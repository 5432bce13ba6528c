import { computed, reactive, ref, shallowRef, watch, type Ref } from 'vue'
import type { PlanView } from '../../src-main/contract/views'
import { known } from '../../src-main/model/known'
import type { QueueConfig, QueuePlan } from '../../src-main/model/queues/config'
import { copyOf } from '../../src-main/model/queues/edits'
import { planProblems } from '../../src-main/model/queues/problems'
import { resolveShares } from '../../src-main/model/queues/shares'
import { listQueues, type Queue } from '../../src-main/model/queues/tree'
import { noResources } from '../../src-main/model/resources'

/** Outlives the screen, so a look at the members loses no edit. A plan is changed in place and announced as a whole. */
const draft = shallowRef<{ plan: QueuePlan; basedOn: PlanView }>()

/** The plan on the Queues screen: the one in force, or a draft of the next. */
export function createEditor(inForce: Ref<PlanView>, label: Ref<string>) {
  const reviewing = ref(false)
  /** Fields whose text does not parse, and so is not in the plan. */
  const typos = reactive(new Set<unknown>())
  const shown = computed(() => ({ plan: draft.value?.plan ?? inForce.value.plan }))
  const queues = computed(() => listQueues(shown.value.plan.root))
  const total = computed(
    () =>
      inForce.value.partitions.find((partition) => partition.label === label.value)?.total ?? noResources(),
  )

  // Followed by identity while a name is typed, and by path when the plan is replaced.
  const chosen = shallowRef<{ config?: QueueConfig; path: string }>({ path: inForce.value.plan.defaultQueue })
  const selected = computed(() => {
    const { config, path } = chosen.value
    return (
      queues.value.find((queue) => queue.config === config) ??
      queues.value.find((queue) => queue.path === path) ??
      known(queues.value[0])
    )
  })
  const select = ({ config, path }: Pick<Queue, 'config' | 'path'>) => (chosen.value = { config, path })
  watch(selected, (queue) => queue.config !== chosen.value.config && select(queue), {
    immediate: true,
    flush: 'sync',
  })

  function edit(change: (plan: QueuePlan) => unknown = () => {}): void {
    draft.value ??= { plan: copyOf(inForce.value.plan), basedOn: inForce.value }
    change(draft.value.plan)
    draft.value = { ...draft.value }
  }

  /** Goes straight to the summary. Turning it down leaves what was there before. */
  function propose(change: (plan: QueuePlan) => unknown): void {
    const before = draft.value
    if (before) draft.value = { ...before, plan: copyOf(before.plan) }
    edit(change)
    stopReviewing = () => (draft.value = before)
    reviewing.value = true
  }
  let stopReviewing = (): unknown => undefined

  return {
    label,
    total,
    queues,
    selected,
    typos,
    reviewing,
    shown,
    basedOn: computed(() => draft.value?.basedOn ?? inForce.value),
    isEditing: computed(() => draft.value !== undefined),
    labels: computed(() => {
      const inPlan = queues.value.flatMap(({ config }) => config.labelShares ?? [])
      return [...new Set([...inForce.value.partitions, ...inPlan].map((entry) => entry.label))].filter(
        Boolean,
      )
    }),
    fractions: computed(() => resolveShares(known(queues.value[0]), label.value, total.value)),
    problems: computed(() => (draft.value ? planProblems(draft.value.plan) : [])),
    select,
    edit,
    propose,
    closeReview(keepDraft: boolean) {
      if (!keepDraft) stopReviewing()
      stopReviewing = () => undefined
      reviewing.value = false
    },
    discard: () => (draft.value = undefined),
  }
}

export type Editor = ReturnType<typeof createEditor>
