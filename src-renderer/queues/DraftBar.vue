<script setup lang="ts">
import { CircleAlert } from '@lucide/vue'
import { computed } from 'vue'
import { rebalance } from '../../src-main/model/queues/edits'
import { say, t } from '../app/i18n'
import { useQueues } from './context'

const { problems, typos, queues, reviewing, select, edit, discard } = useQueues()
const problem = computed(() => problems.value[0])
const queue = computed(() => queues.value.find(({ path }) => path === (problem.value?.queue ?? 'root')))

function mend(): void {
  const [at, cause] = [queue.value, problem.value]
  if (at && cause?.code === 'guaranteesDoNotAddUp') edit(() => rebalance(at.config, cause.params.label))
}
</script>

<template>
  <div class="banner" :class="{ danger: problem || typos.size > 0 }">
    <template v-if="problem">
      <CircleAlert />
      <span class="grow" role="alert"
        >{{ say(problem) }}
        {{ problems.length > 1 ? t('queues.moreProblems', problems.length - 1) : '' }}</span
      >
      <button v-if="problem.code === 'guaranteesDoNotAddUp'" @click="mend">
        {{ t('queues.rebalance') }}
      </button>
      <button v-else-if="queue" @click="select(queue)">
        {{ t('queues.show', { queue: queue.config.name }) }}
      </button>
    </template>
    <span v-else class="grow">{{ t(typos.size > 0 ? 'queues.typos' : 'queues.draft') }}</span>
    <button @click="discard">{{ t('queues.discard') }}</button>
    <button class="primary" :disabled="Boolean(problem) || typos.size > 0" @click="reviewing = true">
      {{ t('queues.review') }}
    </button>
  </div>
</template>
