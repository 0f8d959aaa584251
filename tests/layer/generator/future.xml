<!-- A registry with one action command that the layer knows and one that it does not. -->
<registry>
  <commands>
    <command tasks="action"><proto><type>void</type> <name>vkCmdDraw</name></proto></command>
    <command tasks="action"><proto><type>void</type> <name>vkCmdDrawFromTheFuture</name></proto></command>
  </commands>
  <feature api="vulkan">
    <require><command name="vkCmdDraw"/><command name="vkCmdDrawFromTheFuture"/></require>
  </feature>
</registry>
