<script setup lang="ts">
import { ArrowUp, Plus, X } from '@lucide/vue'
import { useId } from 'vue'
import type { Rule } from '../../../src-main/model/queues/config'
import { isLeaf } from '../../../src-main/model/queues/tree'
import { say, t } from '../../app/i18n'
import { useQueues } from '../context'
import ParsedInput from './ParsedInput.vue'

const { shown, queues, members, groups, problems, edit } = useQueues()
const id = useId()
const change = (rule: Rule, part: Partial<Rule>) => edit(() => Object.assign(rule, part))
const problemIn = (index: number) =>
  problems.value.filter(({ field }) => field === `rules.${index}`).map(say)[0]
const raise = (index: number) => edit(({ rules }) => rules.splice(index - 1, 0, ...rules.splice(index, 1)))
const add = () =>
  edit((plan) => plan.rules.push({ match: 'group', name: groups.value[0] ?? '', queue: plan.defaultQueue }))
</script>

<template>
  <div
    v-for="(rule, index) in shown.plan.rules"
    :key="index"
    class="rule"
    role="group"
    :aria-label="t('queues.rule', { number: index + 1 })"
  >
    <select
      :value="rule.match"
      :aria-label="t('queues.ruleFor')"
      @change="change(rule, { match: ($event.target as HTMLSelectElement).value as Rule['match'], name: '' })"
    >
      <option v-for="match in ['group', 'member', 'everyone']" :key="match" :value="match">
        {{ t(`queueChoices.${match}`) }}
      </option>
    </select>
    <ParsedInput
      :text="rule.name"
      :parse="String"
      :disabled="rule.match === 'everyone'"
      :list="`${id}-${rule.match}`"
      :aria-label="t('terms.name')"
      @parsed="change(rule, { name: $event })"
    />
    <button class="plain" :disabled="index === 0" :aria-label="t('queues.raise')" @click="raise(index)">
      <ArrowUp />
    </button>
    <ParsedInput
      :text="rule.queue ?? ''"
      :parse="(text) => text || null"
      :list="`${id}-queue`"
      :placeholder="t('queues.refuse')"
      :aria-label="t('terms.queue')"
      @parsed="change(rule, { queue: $event })"
    />
    <button
      class="plain"
      :aria-label="t('queues.delete')"
      @click="edit(({ rules }) => rules.splice(index, 1))"
    >
      <X />
    </button>
    <small v-if="problemIn(index)" class="error">{{ problemIn(index) }}</small>
  </div>
  <div>
    <button @click="add"><Plus />{{ t('queues.addRule') }}</button>
  </div>
  <small class="muted">{{ t('queueHints.rules') }}</small>
  <datalist :id="`${id}-group`"><option v-for="name in groups" :key="name" :value="name" /></datalist>
  <datalist :id="`${id}-member`"><option v-for="{ name } in members" :key="name" :value="name" /></datalist>
  <datalist :id="`${id}-queue`">
    <option v-for="{ path } in queues.filter(isLeaf)" :key="path" :value="path" />
  </datalist>
</template>

<style scoped>
.rule {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr) auto;
  gap: 4px;
}
.rule > :nth-child(4),
.rule > small {
  grid-column: 1 / 3;
}
</style>
