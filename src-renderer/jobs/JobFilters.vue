<script setup lang="ts">
import { computed } from 'vue'
import { listQueues } from '../../src-main/model/queues/tree'
import { t } from '../app/i18n'
import { useLive } from '../app/lab'

const filter = defineModel<Record<'text' | 'member' | 'queue' | 'node' | 'files', string>>({ required: true })
const { data: members } = useLive('members.list', ['members'])
const { data: inForce } = useLive('queues.plan', ['queues'])
const { data: nodes } = useLive('nodes.list', ['offers'])
const choices = computed(() => ({
  member: members.value?.map(({ name }) => name) ?? [],
  queue: inForce.value
    ? listQueues(inForce.value.plan.root)
        .slice(1)
        .map(({ path }) => path)
    : [],
  node: nodes.value?.map(({ name }) => name) ?? [],
}))
</script>

<template>
  <div class="row" role="search">
    <input
      v-model="filter.text"
      type="search"
      class="grow"
      :aria-label="t('jobs.search')"
      :placeholder="t('jobs.searchHint')"
    />
    <select
      v-for="(options, key) in choices"
      :key="key"
      v-model="filter[key]"
      :aria-label="t(`terms.${key}`)"
    >
      <option value="">{{ t(`jobs.any.${key}`) }}</option>
      <option v-for="option in options" :key="option">{{ option }}</option>
    </select>
    <label class="choice">
      <input v-model="filter.files" type="checkbox" true-value="uncollected" false-value="" />{{
        t('jobs.uncollected')
      }}
    </label>
  </div>
</template>

<style scoped>
select {
  max-width: 160px;
}
</style>
