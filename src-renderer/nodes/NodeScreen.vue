<script setup lang="ts">
import { CirclePause } from '@lucide/vue'
import { ref } from 'vue'
import { useAction } from '../app/action'
import { say, t } from '../app/i18n'
import { lab, useLive } from '../app/lab'
import { useStanding } from '../app/standing'
import ConfirmDialog from '../parts/ConfirmDialog.vue'
import ProblemNote from '../parts/ProblemNote.vue'
import RoomBar from '../parts/RoomBar.vue'
import StateBadge from '../parts/StateBadge.vue'
import HistoryCharts from '../use/HistoryCharts.vue'
import AvailabilityButtons from './AvailabilityButtons.vue'
import NodeAccounts from './NodeAccounts.vue'
import NodeCards from './NodeCards.vue'
import NodeProtections from './NodeProtections.vue'
import NodeReadings from './NodeReadings.vue'
import NodeTasks from './NodeTasks.vue'
import NodeWarning from './NodeWarning.vue'
import OfferForm from './OfferForm.vue'
import OutsideHolders from './OutsideHolders.vue'
import QuestionDialog from './QuestionDialog.vue'
import ReadingAge from './ReadingAge.vue'
import RemoveNodeDialog from './RemoveNodeDialog.vue'
import { useConversation } from './conversation'

const INTENDED = ['draining', 'takenBack', 'workingHours']
const { name } = defineProps<{ name: string }>()
const { data: node, problem } = useLive('nodes.show', ['nodes', 'jobs'], () => ({ name }))
const { isAdmin, ownName, station } = useStanding()
const action = useAction()
const conversation = useConversation()
const dialog = ref<'lost' | 'remove' | 'strays'>()

const logoutTrial = useAction()
const checkLogout = () => logoutTrial.run(() => lab.call('nodes.checkLogout', { name }))
const reconnect = () => lab.call('nodes.reconnect', { name, ...conversation.input })
</script>

<template>
  <template v-if="node">
    <header class="row">
      <h1 class="clip">{{ name }}</h1>
      <span role="status"><StateBadge :state="node.state" /></span>
      <span class="grow muted clip" :title="node.fingerprint ?? undefined">{{
        node.address ?? t('nodes.thisComputer')
      }}</span>
      <template v-if="isAdmin && node.state === 'unreachable'">
        <button :disabled="action.busy" @click="action.run(reconnect)">{{ t('nodes.reconnect') }}</button>
        <button v-if="node.problem?.code !== 'declaredLost'" class="danger" @click="dialog = 'lost'">
          {{ t('nodes.declareLost') }}
        </button>
      </template>
      <AvailabilityButtons v-if="isAdmin || node.settings.owner === ownName" :node="node" :action="action" />
      <button v-if="isAdmin" class="danger" @click="dialog = 'remove'">{{ t('nodes.remove') }}</button>
    </header>
    <ProblemNote v-if="node.problem && action.problem" :problem="action.problem" />
    <template v-for="each in node.problems" v-else :key="each.code">
      <p v-if="INTENDED.includes(each.code)" class="banner warning"><CirclePause />{{ say(each) }}</p>
      <ProblemNote v-else :problem="each" />
    </template>
    <p v-if="logoutTrial.busy" class="banner" role="status">{{ t('health.tryingLogout') }}</p>
    <template v-else>
      <ProblemNote :problem="logoutTrial.problem" />
      <NodeWarning
        v-for="warning in node.warnings"
        :key="warning.code"
        :warning="warning"
        @check="checkLogout"
        @stop-strays="dialog = 'strays'"
      />
    </template>

    <section class="panel stack">
      <div class="row">
        <h2 class="grow">{{ t('nodes.readings') }}</h2>
        <ReadingAge :at="node.reading?.at" />
      </div>
      <div class="columns">
        <RoomBar :room="node" kind="cpuMilli" /><RoomBar :room="node" kind="memoryMiB" />
      </div>
      <NodeReadings v-if="node.reading" :reading="node.reading" />
    </section>
    <section v-if="node.cards.length > 0" class="panel stack">
      <div class="row">
        <h2 class="grow">{{ t('terms.gpus') }}</h2>
        <button
          v-if="isAdmin && node.reading?.gpuProblem"
          :title="t('cards.forgetHint')"
          @click="action.run(() => lab.call('nodes.forgetGpus', { name }))"
        >
          {{ t('cards.forget') }}
        </button>
      </div>
      <NodeCards :cards="node.cards" />
    </section>
    <section v-if="node.reading?.holders.length" class="panel stack">
      <h2>{{ t('room.outside') }}</h2>
      <OutsideHolders :holders="node.reading.holders" />
    </section>
    <section v-if="node.tasks.length > 0" class="panel stack">
      <h2>{{ t('nodes.tasks') }}</h2>
      <NodeTasks :tasks="node.tasks" />
    </section>
    <HistoryCharts class="panel" :of="{ node: name }" />
    <NodeAccounts v-if="station || node.sharedAccount || node.enrolments.length > 0" :node="node" />
    <section v-if="isAdmin" class="panel stack">
      <h2>{{ t('nodes.offer') }}</h2>
      <OfferForm :node="node" />
    </section>
    <section v-if="node.protections.length > 0" class="panel stack">
      <div class="row">
        <h2 class="grow">{{ t('nodes.protections') }}</h2>
        <button
          v-if="isAdmin && node.reading?.abilities.logout"
          :disabled="logoutTrial.busy"
          @click="checkLogout"
        >
          {{ t('health.tryLogout') }}
        </button>
      </div>
      <NodeProtections :protections="node.protections" />
    </section>

    <QuestionDialog
      v-if="conversation.question"
      :question="conversation.question"
      @answer="conversation.answer"
    />
    <ConfirmDialog
      v-if="dialog === 'strays'"
      :title="t('recovery.strays.question', { name })"
      :confirm="t('recovery.strays.button')"
      :work="() => lab.call('nodes.stopStrays', { name })"
      @close="dialog = undefined"
    >
      <p>{{ t('recovery.strays.lead') }}</p>
    </ConfirmDialog>
    <RemoveNodeDialog v-if="dialog === 'remove'" :node="node" @close="dialog = undefined" />
    <ConfirmDialog
      v-if="dialog === 'lost'"
      :title="t('nodes.lostQuestion', { name })"
      :confirm="t('nodes.declareLost')"
      :work="() => lab.call('nodes.declareLost', { name })"
      @close="dialog = undefined"
    >
      <p>{{ t('nodes.lostLead', node.runningTasks) }}</p>
    </ConfirmDialog>
  </template>
  <ProblemNote v-else :problem="problem" />
</template>
