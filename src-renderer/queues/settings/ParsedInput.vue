<script setup lang="ts" generic="Value">
import { onUnmounted, ref, shallowRef, useTemplateRef, watch } from 'vue'
import { problemOf, type Problem } from '../../../src-main/model/notices'
import { say } from '../../app/i18n'
import { useQueues } from '../context'

defineOptions({ inheritAttrs: false })
const props = defineProps<{ text: string; parse: (text: string) => Value; invalid?: boolean }>()
const emit = defineEmits<{ parsed: [value: Value] }>()
const { typos } = useQueues()
const input = useTemplateRef('input')
const typed = ref(props.text)
const typo = shallowRef<Problem>()
const self = Symbol()

// The plan's wording of a value replaces the typed one only once the caret has left.
function follow(): void {
  if (document.activeElement === input.value) return
  typed.value = props.text
  typo.value = undefined
}
watch(() => props.text, follow)
watch(typo, (problem) => typos[problem ? 'add' : 'delete'](self))
onUnmounted(() => typos.delete(self))

function read(): void {
  try {
    emit('parsed', props.parse(typed.value.trim()))
    typo.value = undefined
  } catch (error) {
    typo.value = problemOf(error)
  }
}
</script>

<template>
  <div class="parsed">
    <input
      ref="input"
      v-model="typed"
      v-bind="$attrs"
      :aria-invalid="invalid || Boolean(typo)"
      @input="read"
      @blur="typo || follow()"
    />
    <small v-if="typo" class="banner danger" role="alert">{{ say(typo) }}</small>
  </div>
</template>

<style scoped>
.parsed {
  position: relative;
  flex: 1;
  min-width: 0;
}
input {
  width: 100%;
}
small {
  position: absolute;
  z-index: 1;
  display: none;
  width: max(100%, 220px);
}
input:focus + small {
  display: block;
}
</style>
