<script setup lang="ts">
import { FlaskConical } from '@lucide/vue'
import { useAction } from '../app/action'
import { t } from '../app/i18n'
import { local } from '../app/local'
import ProblemNote from '../parts/ProblemNote.vue'

const action = useAction()
</script>

<template>
  <div class="stack">
    <div class="row">
      <span class="grow muted">{{ t('demo.offer') }}</span>
      <button :disabled="action.busy" @click="action.run(() => local('switchDemo'))">
        <FlaskConical />{{ t(action.busy ? 'demo.opening' : 'demo.open') }}
      </button>
    </div>
    <ProblemNote :problem="action.problem" />
  </div>
</template>
