<script setup lang="ts">
import { TriangleAlert } from '@lucide/vue'
import { useClipboard } from '@vueuse/core'
import type { Notice } from '../../src-main/model/notices'
import { say, t } from '../app/i18n'

defineProps<{ warning: Notice }>()
defineEmits<{ check: []; stopStrays: [] }>()
const { copy, copied } = useClipboard({ legacy: true })
</script>

<template>
  <p class="banner warning">
    <TriangleAlert /><span class="grow">{{ say(warning) }}</span>
    <button v-if="warning.code === 'logoutHarms'" @click="copy(warning.params.command)">
      {{ t(copied ? 'health.copied' : 'health.copy') }}
    </button>
    <button v-if="['logoutHarms', 'logoutUnproven'].includes(warning.code)" @click="$emit('check')">
      {{ t('health.checkAgain') }}
    </button>
    <button v-if="warning.code === 'strayTasks'" @click="$emit('stopStrays')">
      {{ t('recovery.strays.button') }}
    </button>
  </p>
</template>
