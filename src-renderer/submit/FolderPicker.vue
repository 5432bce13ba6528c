<script setup lang="ts">
import { CornerLeftUp, Folder } from '@lucide/vue'
import { ref } from 'vue'
import { t } from '../app/i18n'
import { useLive } from '../app/lab'
import ModalDialog from '../parts/ModalDialog.vue'
import ProblemNote from '../parts/ProblemNote.vue'
import SelectField from '../parts/SelectField.vue'

const props = defineProps<{ nodes: string[]; start: { node: string; path: string } }>()
defineEmits<{ choose: [path: string]; close: [] }>()
const MOST_SHOWN = 2000

const node = ref(props.start.node || (props.nodes[0] ?? ''))
const path = ref(props.start.path.trim() || '~')
const { data: listing, problem } = useLive('nodes.folders', [], () => ({
  name: node.value,
  path: path.value,
}))
const enter = (folder: string) => (path.value = `${listing.value?.path.replace(/\/$/, '')}/${folder}`)
</script>

<template>
  <ModalDialog :title="t('submit.chooseFolder')" @close="$emit('close')">
    <SelectField
      v-model="node"
      name="node"
      :label="t('terms.node')"
      :hint="t('submit.anyThatHas')"
      :options="nodes"
      @update:model-value="path = '~'"
    />
    <div class="row">
      <span class="code grow">{{ listing?.path }}</span>
      <button @click="path = '~'">{{ t('submit.home') }}</button>
      <button :disabled="!listing || listing.path === '/'" @click="enter('..')">
        <CornerLeftUp />{{ t('submit.up') }}
      </button>
    </div>
    <ProblemNote :problem="problem" />
    <div class="folders">
      <button
        v-for="folder in listing?.folders.slice(0, MOST_SHOWN)"
        :key="folder"
        class="plain"
        @click="enter(folder)"
      >
        <Folder />{{ folder }}
      </button>
      <p v-if="listing?.folders.length === 0" class="muted">{{ t('submit.noFolders') }}</p>
      <p v-if="listing?.folders[MOST_SHOWN]" class="muted">{{ t('submit.manyFolders', MOST_SHOWN) }}</p>
    </div>
    <div class="row">
      <button
        class="primary"
        :disabled="!listing || Boolean(problem)"
        @click="listing && $emit('choose', listing.path)"
      >
        {{ t('submit.useFolder') }}
      </button>
      <button @click="$emit('close')">{{ t('app.cancel') }}</button>
    </div>
  </ModalDialog>
</template>

<style scoped>
.folders {
  display: flex;
  flex-direction: column;
  height: 260px;
  overflow: auto;
  padding: 6px;
  border: 1px solid var(--line);
  border-radius: 6px;
}
.folders button {
  justify-content: start;
}
</style>
