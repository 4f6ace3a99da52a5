package view;

import javax.swing.JButton;
import javax.swing.JFrame;
import model.interfaces.GameEngine;

public class TableWindow extends JFrame {
    public JButton deal = new JButton("Deal the house");

    public TableWindow(GameEngine engine) {
        deal.addActionListener(event -> engine.dealHouse(100));
        add(deal);
    }
}
