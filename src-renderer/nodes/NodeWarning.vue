<script setup lang="ts">
import { TriangleAlert } from '@lucide/vue'
import type { Notice } from '../../src-main/model/notices'
import { say, t } from '../app/i18n'
import { useStanding } from '../app/standing'
import CopyButton from '../parts/CopyButton.vue'

defineProps<{ warning: Notice }>()
defineEmits<{ check: []; stopStrays: [] }>()
const { isAdmin } = useStanding()
</script>

<template>
  <p class="banner warning">
    <TriangleAlert /><span class="grow">{{ say(warning) }}</span>
    <template v-if="isAdmin">
      <CopyButton
        v-if="warning.code === 'logoutHarms'"
        :text="warning.params.command"
        :label="t('health.copy')"
      />
      <button v-if="['logoutHarms', 'logoutUnproven'].includes(warning.code)" @click="$emit('check')">
        {{ t('health.checkAgain') }}
      </button>
      <button v-if="warning.code === 'strayTasks'" @click="$emit('stopStrays')">
        {{ t('recovery.strays.button') }}
      </button>
    </template>
  </p>
</template>
