<script setup lang="ts">
import { computed, ref } from 'vue'
import { MAX_TARGETS, parseTargetList } from '../../src-main/model/target-list'
import { t } from '../app/i18n'
import { useLive } from '../app/lab'
import ProblemNote from '../parts/ProblemNote.vue'
import TextField from '../parts/TextField.vue'

const { sshConfig } = defineProps<{ sshConfig?: string }>()
defineEmits<{ add: [list: string]; close: [] }>()
const { data: hosts, problem } = useLive('nodes.sshHosts', ['offers'], () => ({ sshConfig }))
const ticked = ref<string[]>([])
const pasted = ref('')

const free = computed(() => hosts.value?.filter(({ node }) => !node).map(({ alias }) => alias) ?? [])
const list = computed(() =>
  [...free.value.filter((alias) => ticked.value.includes(alias)), pasted.value].join('\n'),
)
const count = computed(() => {
  try {
    return parseTargetList(list.value).length
  } catch {
    // Pressing the button says what is wrong with it.
    return 0
  }
})
</script>

<template>
  <div class="columns">
    <div role="group" class="stack hosts" :aria-label="t('nodes.configured')">
      <div class="row">
        <strong class="grow">{{ t('nodes.configured') }}</strong>
        <button
          v-if="free.length > 1"
          type="button"
          class="plain"
          @click="ticked = ticked.length > 0 ? [] : free"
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
    />
  </div>
  <div class="row">
    <button class="primary" @click.prevent="$emit('add', list)">{{ t('nodes.addMany', count) }}</button>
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
  max-height: 190px;
  overflow: auto;
}
label {
  padding: 2px 0;
  white-space: nowrap;
}
</style>
