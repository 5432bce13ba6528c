<script setup lang="ts">
import { computed } from 'vue'
import type { NodeView } from '../../src-main/contract/views'
import { shortModel } from '../../src-main/model/gpu'
import { t } from '../app/i18n'
import SelectField from '../parts/SelectField.vue'
import TextField from '../parts/TextField.vue'
import { draft } from './draft'

const { nodes } = defineProps<{ nodes: NodeView[] }>()
const models = computed(() => {
  const cards = nodes.flatMap((node) => node.cards).filter(({ partitioned }) => !partitioned)
  return [...new Set(cards.map(({ model }) => shortModel(model)))].sort()
})
</script>

<template>
  <div v-if="models.length > 0 || draft.gpus || draft.gpuMemory || draft.gpuModel" class="columns">
    <TextField
      v-model="draft.gpus"
      name="gpus"
      :label="t('terms.gpus')"
      :hint="t('submit.gpusHint')"
      placeholder="0"
    />
    <TextField
      v-model="draft.gpuMemory"
      name="gpuMemoryMiB"
      :label="t('terms.gpuMemory')"
      :hint="t('submit.gpuMemoryHint')"
    />
    <SelectField
      v-model="draft.gpuModel"
      name="gpuModel"
      :label="t('terms.gpuModel')"
      :options="models"
      :empty="t('submit.any')"
    />
  </div>
</template>
