<script setup lang="ts">
import { onMounted, useId, useTemplateRef } from 'vue'

defineProps<{ title: string; wide?: boolean }>()
defineEmits<{ close: [] }>()
const id = useId()
const dialog = useTemplateRef('dialog')
onMounted(() => dialog.value?.showModal())
</script>

<template>
  <Teleport to="body">
    <dialog ref="dialog" class="panel" :class="{ wide }" :aria-labelledby="id" @close="$emit('close')">
      <div class="stack">
        <h2 :id="id">{{ title }}</h2>
        <slot />
      </div>
    </dialog>
  </Teleport>
</template>

<style scoped>
dialog {
  width: 560px;
  padding: 20px;
  color: inherit;
  box-shadow: 0 12px 40px #0005;
}
dialog.wide {
  width: 1000px;
}
dialog::backdrop {
  background: #0006;
}
h2 {
  font-size: 16px;
}
</style>
