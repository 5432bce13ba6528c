<script setup lang="ts">
import { FolderOpen } from '@lucide/vue'
import { computed, ref, shallowRef } from 'vue'
import type { EnvironmentView } from '../../src-main/contract/job-views'
import type { NodeView } from '../../src-main/contract/views'
import { t } from '../app/i18n'
import { lab } from '../app/lab'
import TextField from '../parts/TextField.vue'
import { draft } from './draft'
import FolderPicker from './FolderPicker.vue'

const { nodes } = defineProps<{ nodes: NodeView[] }>()
const reachable = computed(() => nodes.filter(({ state }) => state !== 'unreachable').map(({ name }) => name))
const browsing = ref(false)
const environments = shallowRef<EnvironmentView[]>([])
const condaHint = computed(() => {
  const chosen = environments.value.find(({ name }) => name === draft.value.conda.trim())
  return chosen ? t('submit.condaOn', { nodes: chosen.nodes.join(', ') }) : t('submit.condaHint')
})

/** Asked only when someone comes to the field, since every node has to look. The field works without it. */
async function discover(): Promise<void> {
  environments.value = await lab.call('environments.list', {}).catch(() => [])
}

function useFolder(workdir: string): void {
  draft.value.workdir = workdir
  browsing.value = false
}
</script>

<template>
  <TextField
    v-if="draft.stages.length === 0"
    v-model="draft.outputs"
    name="outputs"
    :label="t('terms.outputs')"
    :hint="t('submit.outputsHint')"
    :rows="2"
    :placeholder="t('submit.allNew')"
  />
  <TextField
    v-model="draft.workdir"
    name="workdir"
    :label="t('terms.workdir')"
    :hint="t('submit.workdirHint')"
  >
    <button type="button" :disabled="reachable.length === 0" @click="browsing = true">
      <FolderOpen />{{ t('submit.browse') }}
    </button>
  </TextField>
  <div class="columns">
    <TextField
      v-model="draft.conda"
      :name="draft.conda || !draft.venv ? 'environment' : 'conda'"
      :label="t('terms.conda')"
      :hint="condaHint"
      list="conda-environments"
      @focus="discover"
    />
    <TextField
      v-model="draft.venv"
      :name="draft.conda || !draft.venv ? 'venv' : 'environment'"
      :label="t('terms.venv')"
      :hint="t('submit.venvHint')"
    />
  </div>
  <datalist id="conda-environments">
    <option v-for="{ name, nodes: having } in environments" :key="name" :value="name">
      {{ having.join(', ') }}
    </option>
  </datalist>
  <TextField
    v-model="draft.setup"
    name="setup"
    :label="t('terms.setup')"
    :hint="t('submit.setupHint')"
    :rows="2"
  />
  <TextField
    v-model="draft.env"
    name="env"
    :label="t('terms.environment')"
    :hint="t('submit.envHint')"
    :rows="2"
  />
  <FolderPicker
    v-if="browsing"
    :nodes="reachable"
    :start="{ node: draft.node, path: draft.workdir }"
    @choose="useFolder"
    @close="browsing = false"
  />
</template>
