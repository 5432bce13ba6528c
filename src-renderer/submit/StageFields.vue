<script setup lang="ts">
import { Trash2 } from '@lucide/vue'
import { computed } from 'vue'
import { t } from '../app/i18n'
import TextField from '../parts/TextField.vue'
import type { StageDraft } from './draft'
import SweepFields from './SweepFields.vue'

const { number } = defineProps<{ number: number }>()
defineEmits<{ remove: [] }>()
const stage = defineModel<StageDraft>({ required: true })
const prefix = computed(() => `stages.${number - 1}.`)

const SIZES = { cpus: 'cpus', memory: 'memory', gpus: 'gpus', time: 'timeLimit' } as const
/** A job file may give a stage these too. They are kept, and named here. */
const OTHERS = {
  ...{
    gpuMemory: 'gpuMemory',
    gpuModel: 'gpuModel',
    diskRate: 'diskRate',
    networkRate: 'networkRate',
    retries: 'retries',
  },
  ...{
    workdir: 'workdir',
    env: 'environment',
    conda: 'conda',
    venv: 'venv',
    setup: 'setup',
    restartable: 'restartable',
  },
  ...{ node: 'node', rack: 'rack', label: 'label', exclude: 'exclude' },
} as const
const others = computed(() =>
  Object.entries(OTHERS)
    .filter(([key]) => stage.value[key as keyof typeof OTHERS])
    .map(([, term]) => t(`terms.${term}`)),
)
</script>

<template>
  <section class="panel stack" role="group" :aria-label="t('submit.stage', { number })">
    <TextField v-model="stage.name" :name="`${prefix}name`" :label="t('submit.stage', { number })">
      <button type="button" @click="$emit('remove')"><Trash2 />{{ t('submit.removeStage') }}</button>
    </TextField>
    <TextField
      v-model="stage.command"
      :name="`${prefix}command`"
      :label="t('terms.command')"
      :hint="number > 1 ? t('submit.inputsHint') : undefined"
      :rows="2"
    />
    <SweepFields v-model="stage" :prefix="prefix" />
    <TextField
      v-model="stage.outputs"
      :name="`${prefix}outputs`"
      :label="t('terms.outputs')"
      :rows="1"
      :placeholder="t('submit.allNew')"
    />
    <div class="columns">
      <TextField
        v-for="(term, key) in SIZES"
        :key="key"
        v-model="stage[key]"
        :name="prefix + key"
        :label="t(`terms.${term}`)"
        :placeholder="t('submit.asTheJob')"
      />
    </div>
    <small v-if="others.length > 0" class="muted">{{
      t('submit.alsoSets', { list: others.join(', ') })
    }}</small>
  </section>
</template>
