<script setup lang="ts">
import { X } from '@lucide/vue'
import { computed } from 'vue'
import { JOB_LIMITS, type SharedJobLimit } from '../../../src-main/model/queues/config'
import { t } from '../../app/i18n'
import { useQueues } from '../context'
import SettingField from './SettingField.vue'
import { count, type Codec } from './codecs'

const { shown, members, edit } = useQueues()
const STARTING: Record<string, SharedJobLimit | null> = {
  none: null,
  accepted: { form: 'accepted', jobs: 10_000 },
  running: { form: 'running', jobs: 5000, acceptFactor: 10 },
}
const forms: Codec<string> = {
  choices: Object.keys(STARTING),
  format: (form) => t(`queues.sharedForms.${form}`),
}
const limit = computed(() => shown.value.plan.sharedJobLimit && { ...shown.value.plan.sharedJobLimit })
const unnamed = computed((): Codec<string> => {
  const { namedLimits } = shown.value.plan
  return {
    format: String,
    choices: members.value
      .map(({ name }) => name)
      .filter((name) => !namedLimits.some(({ member }) => member === name)),
  }
})

const setForm = (form = 'none') =>
  edit((plan) => (plan.sharedJobLimit = structuredClone(STARTING[form] ?? null)))
const setNumber = (key: 'jobs' | 'acceptFactor', value = 0) =>
  edit((plan) => Object.assign(plan.sharedJobLimit ?? {}, { [key]: value }))
</script>

<template>
  <SettingField field="sharedJobLimit" :codec="forms" :value="limit?.form ?? 'none'" @set="setForm" />
  <SettingField
    v-if="limit"
    field="jobs"
    :codec="count"
    :value="limit.jobs"
    @set="setNumber('jobs', $event)"
  />
  <SettingField
    v-if="limit?.form === 'running'"
    field="acceptFactor"
    :codec="count"
    :value="limit.acceptFactor"
    @set="setNumber('acceptFactor', $event)"
  />

  <SettingField
    :key="shown.plan.namedLimits.length"
    field="namedLimits"
    :codec="unnamed"
    :value="undefined"
    @set="(member) => member && edit((plan) => plan.namedLimits.push({ member }))"
  />
  <div
    v-for="(entry, index) in shown.plan.namedLimits"
    :key="entry.member"
    class="stack"
    role="group"
    :aria-label="entry.member"
  >
    <div class="row">
      <strong class="grow">{{ entry.member }}</strong>
      <button
        class="plain"
        :aria-label="t('queues.delete')"
        @click="edit((plan) => plan.namedLimits.splice(index, 1))"
      >
        <X />
      </button>
    </div>
    <SettingField
      v-for="key in JOB_LIMITS"
      :key="key"
      :field="`named.${key}`"
      :codec="count"
      :value="entry[key]"
      @set="(most) => edit(() => (entry[key] = most))"
    />
  </div>
</template>
