<script setup lang="ts">
import { computed, ref } from 'vue'
import { MAX_TARGETS, parseTargetList } from '../../src-main/model/target-list'
import { t } from '../app/i18n'
import { useLive } from '../app/lab'
import ProblemNote from '../parts/ProblemNote.vue'
import TextField from '../parts/TextField.vue'
import TargetPreview from './TargetPreview.vue'
import { targetsOrNone } from './arrivals'

const { sshConfig } = defineProps<{ sshConfig?: string }>()
defineEmits<{ add: [targets: () => string[]]; edit: []; close: [] }>()
const { data: hosts, problem } = useLive('nodes.sshHosts', ['offers'], () => ({ sshConfig }))
const ticked = ref<string[]>([])
const pasted = ref('')

const free = computed(() => hosts.value?.filter(({ node }) => !node) ?? [])
const machines = computed(() => free.value.filter(({ isCodeHost }) => !isCodeHost).map(({ alias }) => alias))

/** A ticked alias is taken as it is, even if it looks like a range. */
function targets(): string[] {
  const aliases = free.value.map(({ alias }) => alias).filter((alias) => ticked.value.includes(alias))
  const listed = aliases.length > 0 && pasted.value.trim() === '' ? [] : parseTargetList(pasted.value)
  return [...new Set([...aliases, ...listed])]
}
const chosen = computed(() => targetsOrNone(targets))
</script>

<template>
  <div class="columns">
    <div role="group" class="stack hosts" :aria-label="t('nodes.configured')">
      <div class="row">
        <strong class="grow">{{ t('nodes.configured') }}</strong>
        <button
          v-if="machines.length > 1"
          type="button"
          class="plain"
          @click="ticked = ticked.length > 0 ? [] : machines"
        >
          {{ t(ticked.length > 0 ? 'nodes.tickNone' : 'nodes.tickAll') }}
        </button>
      </div>
      <ProblemNote v-if="problem" :problem="problem" />
      <p v-else-if="hosts?.length === 0" class="muted">{{ t('nodes.noneConfigured') }}</p>
      <div v-else class="list">
        <label v-for="{ alias, address, via, node } in hosts" :key="alias" class="row">
          <input v-model="ticked" type="checkbox" :value="alias" :disabled="node !== null" />
          <span>{{ alias }}</span>
          <small class="muted clip">{{
            node ? t('nodes.isNode', { name: node }) : `${address} ${via ? t('nodes.through', { via }) : ''}`
          }}</small>
        </label>
      </div>
    </div>
    <TextField
      v-model="pasted"
      name="target"
      :rows="7"
      :label="t('nodes.list')"
      :hint="t('nodes.listHint', { most: MAX_TARGETS })"
      placeholder="gpu[01-12]&#10;ada@desk:2222"
      @update:model-value="$emit('edit')"
    />
  </div>
  <TargetPreview v-if="pasted.trim()" :targets="chosen" />
  <div class="row">
    <button class="primary" @click.prevent="$emit('add', targets)">
      {{ t('nodes.addMany', chosen.length) }}
    </button>
    <button type="button" @click="$emit('close')">{{ t('app.cancel') }}</button>
  </div>
</template>

<style scoped>
.hosts {
  gap: 4px;
}
strong {
  font-weight: 600;
}
button.plain {
  padding-block: 0;
  color: var(--accent);
}
.list {
  max-height: max(190px, 100vh - 360px);
  overflow: auto;
}
label {
  padding: 2px 0;
  white-space: nowrap;
}
</style>
