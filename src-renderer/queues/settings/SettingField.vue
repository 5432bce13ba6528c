<script setup lang="ts" generic="Value">
import { computed, useId } from 'vue'
import { say, t } from '../../app/i18n'
import { useQueues } from '../context'
import ParsedInput from './ParsedInput.vue'
import type { Codec } from './codecs'

/** `usual` is what holds while the field is empty. */
const { field, path, codec, value, usual } = defineProps<{
  field: string
  path?: string
  codec: Codec<Value>
  value: Value | undefined
  usual?: Value
}>()
const emit = defineEmits<{ set: [value: Value | undefined] }>()
const { problems } = useQueues()
const id = useId()
const name = computed(() => field.replace(/.*\./, ''))
const problem = computed(() =>
  problems.value.find((candidate) => candidate.queue === path && candidate.field === field),
)
const usualText = computed(() => (usual === undefined ? t('queueChoices.none') : codec.format(usual)))
const chosen = computed({
  get: () => (value === undefined ? -1 : (codec.choices?.indexOf(value) ?? -1)),
  set: (index) => emit('set', codec.choices?.[index]),
})
</script>

<template>
  <div class="setting">
    <label :for="id">{{ t(`queueSettings.${name}`) }}</label>
    <select v-if="codec.choices" :id="id" v-model="chosen">
      <option v-if="path" :value="-1">{{ t('queues.usual', { value: usualText }) }}</option>
      <option v-for="(option, index) in codec.choices" :key="index" :value="index">
        {{ codec.format(option) }}
      </option>
    </select>
    <ParsedInput
      v-else
      :id="id"
      :text="value === undefined ? '' : codec.format(value)"
      :parse="(text) => (text === '' ? undefined : codec.parse?.(text))"
      :placeholder="usualText"
      :invalid="Boolean(problem)"
      @parsed="emit('set', $event)"
    />
    <small v-if="problem" class="error">{{ say(problem) }}</small>
    <small v-else class="muted">{{ t(`queueHints.${name}`) }}</small>
  </div>
</template>

<style scoped>
.setting {
  display: grid;
  grid-template-columns: minmax(0, 1fr) minmax(0, 1fr);
  align-items: center;
  gap: 2px 8px;
}
small {
  grid-column: 1 / -1;
}
</style>
